package dev.baton.bench.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.bench.Report;
import dev.baton.device.DeviceKind;
import dev.baton.engine.DrafterChoice;
import dev.baton.model.ModelFolder;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class SpeculationBenchTest {
  @Test
  void reportsBothTasksBothWaysAndFindsTheAnswersEqual() {
    Path folder = Path.of(System.getProperty("baton.root"), "testdata", "models", "llama3");

    List<Report.Row> rows =
        SpeculationBench.run(
            ModelFolder.open(folder), new DrafterChoice.Ngram(), DeviceKind.CPU, 1, 1);

    assertThat(rows)
        .extracting(Report.Row::name)
        .contains("editing, plain", "editing, gain", "inventing, gain");
    assertThat(rows).allSatisfy(row -> assertThat(row.value()).isFinite().isNotNegative());
    assertThat(rows)
        .filteredOn(row -> row.name().endsWith("accepted"))
        .hasSize(2)
        .allSatisfy(row -> assertThat(row.note()).endsWith("; 0 answers differ"));
  }
}
