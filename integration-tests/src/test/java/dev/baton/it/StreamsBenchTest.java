package dev.baton.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.bench.Report;
import dev.baton.bench.streams.StreamsBench;
import dev.baton.model.ModelFolder;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class StreamsBenchTest {
  @Test
  void itMeasuresARouterWithTheHeapThatItShipsWith() throws Exception {
    Report report =
        StreamsBench.run(
            ModelFolder.open(Path.of(Installation.TINY_MODEL)),
            20,
            nodes ->
                Installation.baton(
                    "router",
                    "--port=0",
                    "--encryption=off",
                    "--model=" + Installation.TINY_MODEL,
                    "--decode-url=" + nodes.getFirst()));

    assertThat(report.rows()).allMatch(row -> row.value() > 0);
    assertThat(report.table()).contains("its limit is 640M");
  }
}
