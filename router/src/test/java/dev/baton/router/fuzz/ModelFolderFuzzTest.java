package dev.baton.router.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.model.ModelConfig;
import dev.baton.model.ModelException;
import dev.baton.model.ModelFolder;
import dev.baton.model.Weights;
import dev.baton.model.block.Attention;
import dev.baton.model.block.Block;
import dev.baton.text.ChatTemplate;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

@Tag("slow")
class ModelFolderFuzzTest {
  private static final Path MODELS = Path.of(System.getProperty("baton.root"), "testdata/models");
  private static final String SHARD = "model-00003-of-00003.safetensors";

  @TempDir Path folder;

  /** The last column adds what real files hold and the tiny ones lack. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          llama3 | config.json                  | 600 | 'rope_theta':1e4,'quantization_config':null
          qwen2  | config.json                  | 300 | 'use_sliding_window':true,'sliding_window':8,'rope_scaling':{'type':'linear','factor':2}
          qwen3  | config.json                  | 600 | 'rope_scaling':{'type':'yarn','factor':4,'mscale':1,'mscale_all_dim':1,'beta_fast':32,'beta_slow':1,'truncate':false}
          llama3 | generation_config.json       | 100 | 'eos_token_id':[1,2]
          llama3 | tokenizer_config.json        | 300 | 'eos_token':{'content':'a'},'chat_template':[{'name':'default','template':'{{ 1 }}'}]
          llama3 | tokenizer.json               | 300 | ``
          llama2 | tokenizer.json               | 300 | ``
          qwen2  | model.safetensors.index.json | 200 | ``
          """)
  void aDamagedFileIsUsableOrRefused(String model, String file, int rounds, String more)
      throws IOException {
    copy(model);
    var valid = (ObjectNode) JsonMapper.shared().readTree(folder.resolve(file));
    valid.setAll((ObjectNode) JsonMapper.shared().readTree("{" + more.replace('\'', '"') + "}"));
    Fuzz.run(
        rounds,
        mutator -> mutator.json(valid),
        bytes -> {
          Files.write(folder.resolve(file), bytes);
          load();
        },
        ModelException.class);
  }

  @Test
  void aDamagedSafetensorsHeaderIsUsableOrRefused() throws IOException {
    copy("qwen2");
    byte[] file = Files.readAllBytes(folder.resolve(SHARD));
    int end = Long.BYTES + (int) ByteBuffer.wrap(file).order(ByteOrder.LITTLE_ENDIAN).getLong();
    JsonNode valid = JsonMapper.shared().readTree(Arrays.copyOfRange(file, Long.BYTES, end));
    byte[] data = Arrays.copyOfRange(file, end, file.length);
    Fuzz.run(
        600,
        mutator -> {
          byte[] header = mutator.json(valid);
          long length = header.length;
          long claimed = mutator.pick(List.of(0L, -1L, length - 1, length + 9, Long.MAX_VALUE));
          return ByteBuffer.allocate(Long.BYTES + header.length + data.length)
              .order(ByteOrder.LITTLE_ENDIAN)
              .putLong(mutator.pick(List.of(length, length, length, length, claimed)))
              .put(header)
              .put(data)
              .array();
        },
        bytes -> {
          Files.write(folder.resolve(SHARD), bytes);
          load();
        },
        ModelException.class);
  }

  /** What a node and a router do with a folder. What they accept must be fit to compute with. */
  private void load() {
    ModelFolder model = ModelFolder.open(folder);
    var _ = ChatTemplate.of(model);
    ModelConfig config = model.config();
    try (Weights weights = model.mapWeights()) {
      assertThat(weights.model().finalNorm().epsilon()).isFinite().isPositive();
      for (Block block : weights.model().blocks().toList()) {
        if (block instanceof Attention attention) {
          assertFit(attention, config.maxPositions());
        }
      }
    }
    assertThat(model.eosTokens()).allMatch(id -> id >= 0 && id < config.vocabSize());
  }

  private static void assertFit(Attention attention, int maxPositions) {
    int headDim = attention.heads().cache().headDim();
    assertThat((long) attention.query().weight().rows())
        .isEqualTo((long) attention.heads().count() * headDim);
    assertThat(attention.rope().attentionFactor()).isFinite();
    for (float frequency : attention.rope().inverseFrequencies(headDim)) {
      assertThat(frequency * maxPositions).isFinite();
    }
  }

  /** Without the template's own file, so that the one in the tokenizer's settings is read. */
  private void copy(String model) throws IOException {
    try (Stream<Path> files = Files.list(MODELS.resolve(model))) {
      for (Path file : files.filter(file -> !file.endsWith("chat_template.jinja")).toList()) {
        Files.copy(file, folder.resolve(file.getFileName()));
      }
    }
  }
}
