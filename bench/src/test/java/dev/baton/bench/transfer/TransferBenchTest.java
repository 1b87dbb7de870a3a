package dev.baton.bench.transfer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.bench.Report;
import dev.baton.device.DeviceKind;
import dev.baton.device.HostBuffer;
import dev.baton.device.host.HostDevice;
import dev.baton.transfer.Range;
import dev.baton.transfer.RangeList;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class TransferBenchTest {
  @ParameterizedTest
  @EnumSource
  void aWorkloadReadsEverythingOnceInPiecesThatCannotMerge(Workload workload) {
    List<Range> ranges = workload.ranges();
    assertThat(RangeList.of(ranges).size()).isEqualTo(ranges.size());
    assertThat(RangeList.of(ranges).bytes()).isEqualTo(Workload.BYTES);
    assertThat(ranges).extracting(Range::remoteOffset).doesNotHaveDuplicates();
  }

  @Test
  void aMisplacedPieceFailsTheRun() {
    try (HostBuffer memory = new HostDevice().allocate(4096);
        Content content = new Content(memory)) {
      content.write();
      content.verify(List.of(new Range(64, 64, 64)));
      assertThatThrownBy(() -> content.verify(List.of(new Range(0, 64, 64))))
          .hasMessageContaining("wrong bytes");
    }
  }

  @Test
  void aPatternThatMatchesNothingIsRefusedWithTheNames() {
    assertThatThrownBy(
            () -> TransferBench.run(DeviceKind.CPU, Pattern.compile("nixel"), 1, _ -> {}))
        .hasMessageContainingAll("--only", "NIXL", "mapped");
  }

  @Test
  @Tag("slow")
  void twoProcessesGiveARateForEachSizeAndTheCostOfTls() throws InterruptedException {
    Report report = TransferBench.run(DeviceKind.CPU, Pattern.compile("socket"), 1, _ -> {});
    assertThat(report.rows())
        .hasSize(2 * Workload.values().length)
        .allMatch(row -> row.value() > 0);
    assertThat(report.rows().getFirst().note()).endsWith("by socket");
    assertThat(report.rows().get(Workload.values().length).note())
        .contains("x staged, provider socket", "by socket with TLS");
  }
}
