package dev.baton.transfer;

import static dev.baton.transfer.Outcomes.allSucceed;
import static dev.baton.transfer.Outcomes.soon;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Counts copies at the device, without asking the pool. */
@EnabledOnOs(OS.LINUX)
@Tag("slow")
class CopiesInFlightTest {
  private final TappedDevice device = new TappedDevice();
  private final AtomicInteger inFlight = new AtomicInteger();
  private final AtomicInteger most = new AtomicInteger();
  private final CompletableFuture<Void> gate = new CompletableFuture<>();

  /** A ring lets only three readers have all their slots at once, so its pool is smaller. */
  @ParameterizedTest
  @CsvSource({"UCX, MAPPED, 8", "UCX, STAGED, 2", "SOCKET, STAGED, 2"})
  void theDeviceSeesAsManyCopiesAsThereAreSignalsAndNeverMore(
      Provider provider, TransferPath path, int signals) {
    TransferSettings settings = Way.loopback(provider).withPath(path).withSignals(signals);
    try (Node owner = Node.owner(provider);
        Node reader = Node.open(settings, device.memory())) {
      List<Link> links = Stream.generate(() -> reader.connect(owner.card())).limit(16).toList();
      List<Range> ranges =
          IntStream.range(0, 5000).mapToObj(i -> new Range(i * 999L, i * 1000L, 1000)).toList();
      device.onGather = this::count;
      device.onUpload = this::count;

      List<CompletableFuture<Void>> reads =
          IntStream.range(0, ranges.size())
              .mapToObj(i -> links.get(i % links.size()).read(RangeList.of(ranges.get(i))))
              .toList();
      try {
        soon().until(() -> inFlight.get() >= signals);
      } finally {
        gate.complete(null);
      }

      allSucceed(reads);
      assertThat(reader.memory().firstWrongByte(ranges)).isEqualTo(-1);
      assertThat(most).hasValue(signals);
      assertThat(reader.transfer().status().signals().peak()).isEqualTo(signals);
    }
  }

  private void count(Runnable copy) {
    most.accumulateAndGet(inFlight.incrementAndGet(), Math::max);
    gate.join();
    copy.run();
    inFlight.decrementAndGet();
  }
}
