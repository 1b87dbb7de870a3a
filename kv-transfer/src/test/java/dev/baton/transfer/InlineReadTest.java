package dev.baton.transfer;

import static dev.baton.transfer.Outcomes.allSucceed;
import static dev.baton.transfer.Outcomes.fails;
import static dev.baton.transfer.Outcomes.soon;
import static dev.baton.transfer.Outcomes.succeeds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.device.DeviceException;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** Reads that the caller copies, on a mapped link with two signals. */
@EnabledOnOs(OS.LINUX)
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class InlineReadTest {
  private static final Range SHORT = new Range(1 << 20, 0, 3 << 20);

  private final TappedDevice device = new TappedDevice();
  private final Queue<Thread> copiers = new ConcurrentLinkedQueue<>();
  private final CompletableFuture<Void> gate = new CompletableFuture<>();
  @AutoClose private final Node owner = Node.owner(Provider.UCX);

  @AutoClose
  private final Node reader = Node.open(Way.loopback(Provider.UCX).withSignals(2), device.memory());

  private final Link link = reader.connect(owner.card());

  @AfterEach
  void openGate() {
    gate.complete(null);
  }

  @Test
  void theCallerCopiesAShortReadAndTheLinkCountsIt() {
    watchCopies();
    gate.complete(null);

    assertThat(link.readInline(RangeList.of(SHORT))).isCompleted();

    assertThat(copiers).containsExactly(Thread.currentThread());
    assertThat(reader.memory().firstWrongByte(List.of(SHORT))).isEqualTo(-1);
    assertThat(link.report().bytes()).isEqualTo(SHORT.bytes());
    assertThat(reader.transfer().status().signals().inUse()).isZero();
  }

  @Test
  void aLongReadDoesNotHoldItsCaller() {
    watchCopies();

    CompletableFuture<Void> read = link.readInline(RangeList.of(Memory.ALL));
    gate.complete(null);

    succeeds(read);
    assertThat(reader.holdsAll()).isTrue();
  }

  @Test
  void aCallerWaitsNeitherForAnotherCallerNorForASignal() {
    Link other = reader.connect(owner.card());
    watchCopies();
    CompletableFuture<Void> first = readOnAnotherThread();

    CompletableFuture<Void> behindACaller = link.readInline(RangeList.of(SHORT));
    soon().until(() -> copiers.size() == 2);
    CompletableFuture<Void> withNoSignal = other.readInline(RangeList.of(SHORT));
    gate.complete(null);

    allSucceed(List.of(first, behindACaller, withNoSignal));
    assertThat(reader.transfer().status().signals().peak()).isEqualTo(2);
  }

  @Test
  void aCopyThatFailsStartsAgainOnTheNextPath() {
    device.onGather =
        _ -> {
          throw new DeviceException("the bus is down");
        };

    succeeds(link.readInline(RangeList.of(SHORT)));

    assertThat(link.report().fallbackReason()).contains("mapped", "the bus is down");
    assertThat(reader.memory().firstWrongByte(List.of(SHORT))).isEqualTo(-1);
  }

  @Test
  void aClosedLinkKeepsThePeersMemoryMappedUntilTheCallersCopyHasEnded() {
    watchCopies();
    CompletableFuture<Void> read = readOnAnotherThread();

    link.close();
    soon().until(InlineReadTest::aRouteWaitsForACopy);
    gate.complete(null);

    fails(read, Fault.CLOSED);
    assertThat(reader.memory().firstWrongByte(List.of(SHORT))).isEqualTo(-1);
    fails(link.readInline(RangeList.of(SHORT)), Fault.CLOSED);
  }

  private void watchCopies() {
    device.onGather =
        copy -> {
          copiers.add(Thread.currentThread());
          gate.join();
          copy.run();
        };
  }

  /** Returns once the copy has reached the gate. */
  private CompletableFuture<Void> readOnAnotherThread() {
    CompletableFuture<Void> read =
        CompletableFuture.completedFuture(RangeList.of(SHORT))
            .thenComposeAsync(link::readInline, Thread::startVirtualThread);
    soon().until(() -> !copiers.isEmpty());
    return read;
  }

  private static boolean aRouteWaitsForACopy() {
    return Thread.getAllStackTraces().values().stream()
        .flatMap(Arrays::stream)
        .anyMatch(frame -> frame.getMethodName().equals("awaitLastCopy"));
  }
}
