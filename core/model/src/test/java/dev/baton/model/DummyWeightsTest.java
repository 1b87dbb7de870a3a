package dev.baton.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DummyWeightsTest {
  private static final Path REAL =
      Path.of(System.getProperty("baton.root"), "testdata/models/qwen3_moe");

  @TempDir Path bare;

  @BeforeEach
  void copyTheConfigAlone() throws IOException {
    Files.copy(REAL.resolve("config.json"), bare.resolve("config.json"));
  }

  @Test
  void theyHaveTheRealSizeAndADigestOfTheirOwnWhateverFilesAreThere() {
    try (Weights real = ModelFolder.open(REAL).mapWeights();
        Weights beside = ModelFolder.open(REAL, LoadFormat.DUMMY).mapWeights();
        Weights alone = ModelFolder.open(bare, LoadFormat.DUMMY).mapWeights()) {
      assertThat(alone.bytes()).isEqualTo(real.bytes());
      assertThat(alone.digest()).startsWith("dummy").isEqualTo(beside.digest());
      assertThat(real.digest()).doesNotContain("dummy");
    }
  }

  @Test
  void aMissingTokenizerIsReportedOnlyToWhoNeedsIt() {
    ModelFolder model = ModelFolder.open(bare, LoadFormat.DUMMY);

    assertThatThrownBy(model::requireTokenizer).hasMessageContaining("has no tokenizer.json");
    assertThatThrownBy(() -> ModelFolder.open(bare)).hasMessageContaining("has no tokenizer.json");
  }
}
