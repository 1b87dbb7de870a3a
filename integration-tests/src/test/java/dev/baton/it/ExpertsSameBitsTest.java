package dev.baton.it;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;

/** Two layers of Qwen3-30B-A3B. */
@Tag("gpu")
class ExpertsSameBitsTest extends SameBitsContract {
  ExpertsSameBitsTest() {
    super(
        "qwen3_moe",
        Map.of(
            "num_hidden_layers", 2,
            "mlp_only_layers", List.of(),
            "vocab_size", 151_936,
            "hidden_size", 2048,
            "num_experts", 128,
            "num_experts_per_tok", 8,
            "moe_intermediate_size", 768,
            "num_attention_heads", 32,
            "num_key_value_heads", 4,
            "head_dim", 128));
  }
}
