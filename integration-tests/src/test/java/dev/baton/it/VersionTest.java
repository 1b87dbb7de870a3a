package dev.baton.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class VersionTest {
  @ParameterizedTest
  @CsvSource({
    "docker/Dockerfile, ARG VERSION=#",
    "docker/compose.yaml, image: baton:#-cpu",
    "helm/baton/Chart.yaml, version: #",
    "helm/baton/Chart.yaml, appVersion: #"
  })
  void theArchiveTheImagesAndTheChartHaveOneVersion(String file, String line) throws IOException {
    assertThat(Files.readAllLines(Installation.ROOT.resolve(file)))
        .map(String::strip)
        .contains(line.replace("#", Installation.version()));
  }
}
