package dev.baton.bench.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.baton.bench.Report;
import dev.baton.device.DeviceKind;
import dev.baton.model.ModelFolder;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class SchemaBenchTest {
  @Test
  void reportsBothSidesAndWhatTheSchemaAdds() {
    Path model = Path.of(System.getProperty("baton.root"), "testdata", "models", "qwen2");

    List<Report.Row> rows = SchemaBench.run(ModelFolder.open(model), DeviceKind.CPU, 1, 1).rows();

    assertThat(rows)
        .extracting(Report.Row::name)
        .hasSize(6)
        .startsWith("batch 1, plain", "batch 1, with a schema", "batch 1, added");
    assertThat(rows.get(2).value())
        .isCloseTo(100 * (rows.get(1).value() / rows.get(0).value() - 1), within(1e-9));
  }
}
