package dev.baton.engine.gpu;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.device.Gpu;
import dev.baton.engine.backend.Rig;
import dev.baton.engine.backend.Rig.Text;
import dev.baton.engine.backend.SamplingParams;
import dev.baton.model.LoadFormat;
import dev.baton.model.ModelFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The tiny models at a real model's width, where the matrix library would split its sums. */
@Tag("gpu")
class WideModelsTest {
  private static final Map<String, Integer> SIZES =
      Map.of(
          "hidden_size", 2048,
          "intermediate_size", 8192,
          "moe_intermediate_size", 768,
          "num_attention_heads", 16,
          "head_dim", 128,
          "vocab_size", 32_002);

  private static final int[] LENGTHS = {1, 2, 3, 9, 33, 64, 65, 100, 129, 250, 512, 700};

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"llama3", "qwen2", "gemma3", "granite", "qwen3_moe"})
  void logitsAreTheSameAloneTogetherAndTokenByToken(String family) throws IOException {
    try (Gpu gpu = GpuBackendTest.openNvidia("tuned");
        Rig rig = new Rig(widened(family), gpu, 16, 1)) {
      assertThat(rig.backend().kernelFallback()).isFalse();
      float[][] alone = texts(rig).stream().map(rig::alone).toArray(float[][]::new);

      assertThat(alone[0]).doesNotContain(Float.NaN).isNotEqualTo(alone[1]);
      assertThat(rig.together(texts(rig), new Random(1))).isDeepEqualTo(alone);
      assertThat(texts(rig).stream().map(text -> decoded(rig, text)).toArray(float[][]::new))
          .isDeepEqualTo(alone);
    }
  }

  private static List<Text> texts(Rig rig) {
    return IntStream.of(LENGTHS).mapToObj(rig::random).toList();
  }

  private static float[] decoded(Rig rig, Text text) {
    for (int at = 0; at < text.length(); at++) {
      rig.backend().run(List.of(text.slice(at, at + 1, SamplingParams.GREEDY)));
    }
    return rig.logits(0);
  }

  private ModelFolder widened(String family) throws IOException {
    String config = Files.readString(DoubledBackendTest.folder(family).resolve("config.json"));
    for (var size : SIZES.entrySet()) {
      String key = '"' + size.getKey() + "\": ";
      config = config.replaceAll(key + "\\d+", key + size.getValue());
    }
    Files.writeString(folder.resolve("config.json"), config);
    ModelFolder model = ModelFolder.open(folder, LoadFormat.DUMMY);
    assertThat(model.config().vocabSize()).isEqualTo(SIZES.get("vocab_size"));
    return model;
  }
}
