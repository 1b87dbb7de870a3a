package dev.baton.bench.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.bench.Report;
import dev.baton.device.DeviceKind;
import dev.baton.engine.stage.Split;
import dev.baton.model.ModelFolder;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class StagesBenchTest {
  @Test
  void reportsEachStepWithOneStageAndWhatTheSplitAdds() {
    ModelFolder model =
        ModelFolder.open(Path.of(System.getProperty("baton.root"), "testdata/models/llama3"));

    Report report = StagesBench.run(model, DeviceKind.CPU, Split.parse("0,0", ""), 1, 1);

    assertThat(report.title()).contains("[layer 0, layer 1]", "--devices 0,0");
    assertThat(report.rows()).hasSize(6).allSatisfy(row -> assertThat(row.value()).isFinite());
    assertThat(report.rows())
        .filteredOn(row -> row.unit().equals("% more"))
        .extracting(Report.Row::name)
        .containsExactly(
            "decode, batch 1, split", "decode, batch 8, split", "prefill, 256 tokens, split");
  }
}
