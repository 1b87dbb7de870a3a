package dev.baton.bench.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.bench.Report;
import dev.baton.device.DeviceKind;
import dev.baton.model.ModelFolder;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class EngineBenchTest {
  @Test
  void reportsEachWorkloadUnderTheNameThatThePeersScriptsRead() {
    Path model = Path.of(System.getProperty("baton.root"), "testdata", "models", "llama3");
    Report report = EngineBench.run(ModelFolder.open(model), DeviceKind.CPU, 1);
    assertThat(report.title()).contains("bf16", "threads: 1");
    assertThat(report.rows())
        .extracting(Report.Row::name)
        .containsExactly("decode, batch 1", "decode, batch 8", "prefill, 512 tokens");
    assertThat(report.rows()).allSatisfy(row -> assertThat(row.value()).isFinite().isPositive());
  }
}
