package dev.baton.bench.router;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.bench.Report;
import java.util.List;
import org.junit.jupiter.api.Test;

class PlacementBenchTest {
  @Test
  void timesEachCaseAndFindsTheIndexAtItsBound() {
    List<Report.Row> rows = PlacementBench.run(6, 10).rows();
    assertThat(rows)
        .filteredOn(row -> row.name().startsWith("placement"))
        .hasSize(3)
        .allMatch(row -> row.value() > 0);
    assertThat(rows)
        .filteredOn(row -> row.name().equals("index"))
        .extracting(Report.Row::value)
        .containsExactly(6 * 16_000 * 16.0 / (1 << 20));
  }
}
