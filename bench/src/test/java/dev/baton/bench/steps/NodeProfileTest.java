package dev.baton.bench.steps;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.device.DeviceKind;
import dev.baton.engine.backend.KvGroup;
import dev.baton.model.ModelConfig;
import dev.baton.model.ModelFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NodeProfileTest {
  private static final Path MODEL =
      Path.of(System.getProperty("baton.root"), "testdata", "models", "llama3");

  @TempDir Path folder;

  @Test
  void aMeasuredProfileHasTheNodesSizesAndSurvivesItsFile() throws IOException {
    ModelFolder model = ModelFolder.open(MODEL);
    ModelConfig config = model.config();
    NodeProfile profile = StepBench.run(model, "tiny", "main", DeviceKind.CPU, 1, _ -> {});
    profile.write(folder.resolve("steps.json"));

    assertThat(NodeProfile.read(folder.resolve("steps.json"))).isEqualTo(profile);
    assertThat(profile.sizes().maxModelLen()).isEqualTo(config.maxPositions());
    assertThat(profile.sizes().blockBytes())
        .isEqualTo(config.cacheGroups().getFirst().blockBytes(64));
    assertThat(profile.report().table()).contains("tiny", "decode pass, batch 32");
  }

  @Test
  void aFileWithoutWindowsHasOneFullGroup() throws IOException {
    NodeProfile.Sizes sizes = sizesIn("");

    assertThat(sizes.groups()).containsExactly(KvGroup.unsized(null, 1000));
    assertThat(sizes.longestRequest()).isEqualTo(640);
  }

  @Test
  void onlyAFullGroupsPoolBoundsARequest() throws IOException {
    String window = "\"windows\": [{\"tokens\": 128, \"blockBytes\": %d}],";
    NodeProfile.Sizes mixed = sizesIn(window.formatted(800));

    assertThat(mixed.groups())
        .containsExactly(KvGroup.unsized(null, 200), KvGroup.unsized(128, 800));
    assertThat(mixed.longestRequest()).isEqualTo(640);
    assertThat(sizesIn(window.formatted(1000)).longestRequest()).isEqualTo(4096);
  }

  private NodeProfile.Sizes sizesIn(String windows) throws IOException {
    String text =
        """
        {"version": 1,
         "subject": {"model": "m", "revision": "main", "device": "CPU", "deviceName": "cpu", "threads": 1},
         "sizes": {"maxModelLen": 4096, "blockSize": 64, "blockBytes": 1000, %1$s
                   "kvBlocks": 10, "maxNumSeqs": 32, "maxNumBatchedTokens": 128},
         "times": {"decodePass": %2$s, "promptPass": %2$s, "decodeAttention": %2$s, "promptAttention": %2$s}}
        """
            .formatted(windows, "[{\"tokens\": 0, \"millis\": 1}, {\"tokens\": 1, \"millis\": 2}]");
    return NodeProfile.read(Files.writeString(folder.resolve("steps.json"), text)).sizes();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ''                                       | holds no step times
          {"title": "Engine", "rows": []}          | holds no step times
          decode, batch 1                          | no valid step times
          {"version": 2}                           | has version 2
          {"version": 1}                           | subject
          {"version": 1, "times": {"decodePass": []}} | at least two points
          """)
  void anotherFileIsRefusedWithTheCauseAndTheCure(String text, String cause) throws IOException {
    Path file = Files.writeString(folder.resolve("other.json"), text);

    assertThatThrownBy(() -> NodeProfile.read(file))
        .hasMessageContainingAll("other.json", cause, "--save-step-times");
  }
}
