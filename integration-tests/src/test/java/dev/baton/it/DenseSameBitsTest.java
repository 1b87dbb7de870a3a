package dev.baton.it;

import java.util.Map;
import org.junit.jupiter.api.Tag;

/** Three layers of Llama-3.1-8B. */
@Tag("gpu")
class DenseSameBitsTest extends SameBitsContract {
  DenseSameBitsTest() {
    super(
        "llama3",
        Map.of(
            "num_hidden_layers", 3,
            "vocab_size", 128_256,
            "hidden_size", 4096,
            "intermediate_size", 14_336,
            "num_attention_heads", 32,
            "num_key_value_heads", 8,
            "head_dim", 128));
  }
}
