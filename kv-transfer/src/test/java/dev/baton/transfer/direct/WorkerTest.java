package dev.baton.transfer.direct;

import static dev.baton.transfer.Outcomes.allSucceed;
import static dev.baton.transfer.Outcomes.fails;
import static dev.baton.transfer.Outcomes.soon;
import static dev.baton.transfer.Outcomes.succeeds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.transfer.Fault;
import dev.baton.transfer.Outcomes;
import dev.baton.transfer.Range;
import dev.baton.transfer.RangeList;
import dev.baton.transfer.TransferException;
import dev.baton.transfer.read.ReadQueue;
import dev.baton.transfer.read.Region;
import dev.baton.transfer.read.SignalPool;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class WorkerTest {
  private static final int CAP = 8;

  private final CappedDriver driver = new CappedDriver(CAP);
  private SignalPool signals;
  private Worker worker;
  private Thread thread;

  @AfterEach
  void stop() throws InterruptedException {
    driver.stalled.clear();
    worker.stop();
    assertThat(thread.join(Outcomes.PATIENCE)).isTrue();
    assertThat(driver.closed).isTrue();
    assertThat(driver.channels).hasValue(0);
    assertThat(signals.use().inUse()).isZero();
  }

  @Test
  void fiveThousandCopiesAtOnceAllSucceedWithNeverMoreThanEightInFlight() {
    start(CAP);
    driver.stalled.addAll(List.of(0, 1, 2, 3, 4));
    List<ReadQueue> routes = IntStream.range(0, 10).mapToObj(i -> route(i % 5)).toList();

    List<CompletableFuture<Void>> reads =
        IntStream.range(0, 5000).parallel().mapToObj(i -> read(routes.get(i % 10), 1)).toList();
    soon().until(() -> driver.most.get() == CAP);
    driver.stalled.clear();

    allSucceed(reads);
    assertThat(driver.started).hasSize(5000);
    assertThat(driver.most).hasValue(CAP);
    assertThat(driver.channels).as("one for each peer").hasValue(5);
    assertThat(signals.use().waited()).isPositive();
  }

  @Test
  void aPoolLargerThanTheCapWouldFailCopies() {
    start(4 * CAP);
    driver.stalled.add(0);
    ReadQueue route = route(0);
    CompletableFuture<Void> read = read(route, 100);

    soon().until(() -> !route.isOpen());
    assertThat(read).as("a read with copies in flight").isNotDone();
    driver.stalled.clear();

    fails(read, Fault.PATH_FAILED, "Input/output error");
  }

  @Test
  void aShortReadWaitsOnlyItsTurnBehindLongOnes() {
    start(CAP);
    driver.stalled.addAll(List.of(0, 1));
    List<CompletableFuture<Void>> longOnes = List.of(read(route(0), 2000), read(route(1), 2000));
    soon().until(() -> driver.most.get() == CAP);

    CompletableFuture<Void> shortOne = read(route(2), 1);
    soon().until(() -> driver.channels.get() == 3);
    driver.stalled.clear();

    succeeds(shortOne);
    allSucceed(longOnes);
    assertThat(driver.started.indexOf(2)).isLessThan(3 * CAP);
    assertThat(Collections.frequency(driver.started.subList(0, 2000), 0)).isBetween(900, 1100);
  }

  @Test
  void aStalledPeerHoldsOnlyItsShareHoweverManyRoutesLeadToIt() {
    start(CAP);
    driver.stalled.add(0);
    List<CompletableFuture<Void>> stuck =
        IntStream.range(0, 6).mapToObj(_ -> read(route(0), 100)).toList();
    soon().until(() -> driver.inFlight(0) >= CAP / 2);

    succeeds(read(route(1), 1000));

    assertThat(driver.inFlight(0)).isEqualTo(CAP / 2);
    driver.stalled.clear();
    allSucceed(stuck);
  }

  @Test
  void aClosedRouteKeepsItsReadAndItsChannelUntilItsCopiesHaveStopped() {
    start(CAP);
    driver.stalled.add(0);
    ReadQueue route = route(0);
    CompletableFuture<Void> read = read(route, 100);
    soon().until(() -> driver.inFlight(0) > 0);

    route.close(new TransferException(Fault.PEER_FROZEN, "silent"));
    succeeds(read(route(1), 10));

    assertThat(read).isNotDone();
    assertThat(driver.channels).hasValue(2);
    driver.stalled.clear();
    fails(read, Fault.PEER_FROZEN);
    soon().until(() -> driver.channels.get() == 1);
  }

  @Test
  void aReadWhoseCopyWasAbandonedByADyingWorkerFails() {
    start(CAP);
    driver.stalled.add(0);
    CompletableFuture<Void> read = read(route(0), 1);
    soon().until(() -> driver.inFlight(0) == 1);

    driver.onProgress =
        () -> {
          throw new UnsatisfiedLinkError("a symbol is missing");
        };

    fails(read, Fault.PATH_FAILED, "a symbol is missing");
    assertThat(driver.closed).isTrue();
  }

  private void start(int poolSize) {
    signals = new SignalPool(poolSize);
    CompletableFuture<Worker> made = new CompletableFuture<>();
    thread =
        Thread.ofPlatform()
            .daemon()
            .start(() -> {
              made.complete(new Worker(driver, signals));
              made.join().run();
            });
    worker = succeeds(made);
  }

  /** Each range is one copy, and so small that only signals bound how many are in flight. */
  private ReadQueue route(int peer) {
    ReadQueue reads = new ReadQueue(1 << 20, 1, worker::wake);
    worker.submit(
        new Lane.Order(List.of(new byte[] {(byte) peer}), reads, new CompletableFuture<>()));
    return reads;
  }

  private static CompletableFuture<Void> read(ReadQueue route, int copies) {
    return route.submit(
        Region.MEMORY, RangeList.of(Collections.nCopies(copies, new Range(0, 0, 1))));
  }
}
