package dev.baton.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.model.block.CacheGroup;
import dev.baton.model.block.CacheSpec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalInt;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.node.ObjectNode;

class ConfigTest {
  private static final String CONFIG = "config.json";

  @TempDir Path scratch;

  @Test
  void readsTheShape() {
    assertThat(ModelFolder.readConfig(TinyModel.original("llama3")))
        .isEqualTo(
            new ModelConfig(
                "llama",
                2,
                128,
                400,
                2048,
                List.of(new CacheGroup(new CacheSpec(2, 32, OptionalInt.empty()), List.of(0, 1))),
                "llama, 2 layers of 128, 4/2 heads of 32, MLP 176, 400 tokens",
                new Rope.Llama3(5e5, 8, 1, 4, 256).describe()));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          mistral | 'sliding_window': 9                                                      | 9 in [0, 1]
          mistral | 'sliding_window': null                                                   | all in [0, 1]
          qwen2   | 'layer_types': null, 'sliding_window': 8, 'max_window_layers': 1         | all in [0, 1]
          qwen2   | 'layer_types': null, 'sliding_window': 8, 'max_window_layers': 1, 'use_sliding_window': true | all in [0]; 8 in [1]
          qwen3   | 'layer_types': ['sliding_attention', 'full_attention'], 'sliding_window': 8, 'use_sliding_window': true | all in [1]; 8 in [0]
          """)
  void layersAreGroupedByTheirWindows(String name, String change, String groups)
      throws IOException {
    assertThat(TinyModel.copy(name, scratch).set(CONFIG, change).open().config().cacheGroups())
        .map(group -> {
          OptionalInt window = group.spec().window();
          return (window.isPresent() ? window.getAsInt() : "all") + " in " + group.layers();
        })
        .containsExactly(groups.split("; "));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          llama3           | 'model_type': 'gpt_oss', 'architectures': ['GptOssForCausalLM'] | GptOssForCausalLM
          llama3           | 'quantization_config': {'quant_method': 'fp8'}                  | quantization (fp8)
          granitemoehybrid | 'layer_types': ['attention', 'mamba']                           | "mamba"
          gemma3           | 'final_logit_softcapping': 30                                   | final_logit_softcapping
          gemma3           | 'text_config': {'model_type': 'gemma3n_text'}                   | gemma3n_text
          """)
  void aRefusedModelIsPointedToAPoolOfVllm(String name, String change, String named)
      throws IOException {
    assertThatThrownBy(TinyModel.copy(name, scratch).set(CONFIG, change)::open)
        .hasMessageContainingAll(named, "baton router --pool vllm");
  }

  @ParameterizedTest
  @CsvSource({
    "qwen3_moe, 'num_experts', 16777216, more than 262144 tensors",
    "granitemoe, 'num_local_experts', 16777216, more than 262144 tensors",
    "granitemoe, 'num_experts_per_tok', 99, num_experts_per_tok is 99"
  })
  void wildExpertsAreRefused(String name, String key, int value, String cause) throws IOException {
    TinyModel model = TinyModel.copy(name, scratch).edit(CONFIG, json -> json.put(key, value));

    assertThatThrownBy(model::open).isInstanceOf(ModelException.class).hasMessageContaining(cause);
  }

  @ParameterizedTest
  @CsvSource({
    "llama2,type",
    "llama3,rope_type",
    "qwen2,rope_type",
    "qwen3,type",
    "qwen3,rope_type"
  })
  void theOlderSpellingOfRopeAndDtypeIsTheSameModel(String name, String typeKey)
      throws IOException {
    TinyModel model = TinyModel.copy(name, scratch);
    ModelConfig newer = model.open().config();
    String digest = model.digest();
    model.edit(
        CONFIG,
        json -> {
          var rope = (ObjectNode) json.remove("rope_parameters");
          json.put("rope_theta", rope.remove("rope_theta").asLong());
          String type = rope.remove("rope_type").asString();
          json.set(
              "rope_scaling", type.equals("default") ? json.nullNode() : rope.put(typeKey, type));
          json.set("torch_dtype", json.remove("dtype"));
        });
    assertThat(model.open().config()).isEqualTo(newer);
    assertThat(model.digest()).isEqualTo(digest);
  }

  @Test
  void yarnAddedByHandKeepsTheBaseAndLengthensTheContext() throws IOException {
    String yarn =
        "'rope_scaling': {'type': 'yarn', 'factor': 4.0, 'original_max_position_embeddings': 2048}";
    ModelConfig config = TinyModel.copy("qwen2", scratch).set(CONFIG, yarn).open().config();
    assertThat(config.maxPositions()).isEqualTo(8192);
    assertThat(config.rope())
        .isEqualTo(new Rope.Yarn(1e6, 4, 2048, 32, 1, true, 1.1386294f).describe());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          'model_type': 'gpt2', 'architectures': ['GPT2LMHeadModel']           | GPT2LMHeadModel
          'model_type': 'qwen2_moe', 'architectures': ['Qwen2MoeForCausalLM']  | Qwen2MoeForCausalLM
          'architectures': ['Qwen2ForSequenceClassification']                  | Qwen2ForSequenceClassification
          'quantization_config': {'quant_method': 'awq', 'bits': 4}            | quantization (awq)
          'quantization': {'group_size': 64, 'bits': 4}                        | quantization
          'rope_parameters': {'rope_type': 'longrope'}                         | longrope
          'rope_scaling': {'type': 'su'}                                       | "su"
          'rope_scaling': {'type': 'linear'}                                   | factor must be
          'rope_scaling': {'factor': 4.0}                                      | rope_type
          'partial_rotary_factor': 0.5                                         | partial_rotary_factor
          'hidden_act': 'gelu'                                                 | gelu
          'use_sliding_window': true, 'sliding_window': 8, 'layer_types': ['sliding_attention'] | layer_types must have
          'num_key_value_heads': 3                                             | num_key_value_heads (3)
          'hidden_size': null                                                  | hidden_size must be
          'num_hidden_layers': '2'                                             | num_hidden_layers must be
          'num_hidden_layers': 2147483647                                      | num_hidden_layers must be
          'head_dim': 16777216                                                 | times head_dim
          'rms_norm_eps': 1e-320                                               | rms_norm_eps must be
          'rope_scaling': {'type': 'linear', 'factor': 1e-40}                  | not finite
          'num_hidden_layers': 1.5                                             | num_hidden_layers must be
          """)
  void whatBatonCannotServeIsRefusedByName(String change, String named) throws IOException {
    TinyModel model = TinyModel.copy("qwen2", scratch).set(CONFIG, change);
    assertThatThrownBy(model::open)
        .isInstanceOf(ModelException.class)
        .hasMessageContainingAll(CONFIG, named);
  }

  @Test
  void aConfigSavedOnWindowsIsTheSameModel() throws IOException {
    TinyModel model = TinyModel.copy("llama3", scratch);
    ModelConfig clean = model.open().config();
    Files.writeString(
        model.file(CONFIG), "\uFEFF" + Files.readString(model.file(CONFIG)).replace("\n", "\r\n"));
    assertThat(model.open().config()).isEqualTo(clean);
  }

  @ParameterizedTest
  @ValueSource(strings = {"{\n\"a\": 1,\n}", "{\n\"a\": 1\n\"b\": 2}"})
  void brokenJsonIsNamedWithItsLine(String text) throws IOException {
    TinyModel model = TinyModel.copy("llama3", scratch);
    Files.writeString(model.file(CONFIG), text);
    assertThatThrownBy(model::open).hasMessageContaining("config.json is not valid at line 3");
  }
}
