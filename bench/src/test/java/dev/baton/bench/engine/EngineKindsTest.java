package dev.baton.bench.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.bench.Report;
import dev.baton.bench.kinds.KindsPlan;
import dev.baton.device.DeviceKind;
import dev.baton.model.ModelFolder;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class EngineKindsTest {
  @Test
  void everyKindRunsToItsFullLength() throws IOException {
    Path model = Path.of(System.getProperty("baton.root"), "testdata", "models", "qwen2");
    KindsPlan plan = new KindsPlan(Pattern.compile(""), 2, 8, List.of(100), 1);

    Report report =
        EngineKinds.run(ModelFolder.open(model), DeviceKind.CPU, 1, plan, Assertions::fail);

    assertThat(report.rows())
        .extracting(Report.Row::name)
        .contains("min_tokens, in all", "forced tool, in one", "scoring 100 tokens");
  }
}
