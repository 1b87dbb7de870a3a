package dev.baton.transfer;

import static dev.baton.transfer.Memory.ALL;
import static dev.baton.transfer.Memory.BYTES;
import static dev.baton.transfer.Outcomes.fails;
import static dev.baton.transfer.Outcomes.soon;
import static dev.baton.transfer.Outcomes.succeeds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.device.DeviceKind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The whole contract: to that for reads it adds what every path promises when a process ends. */
abstract class PathContract extends ReadContract {
  PathContract(Provider provider, Way way, DeviceKind kind) {
    super(provider, way, kind);
  }

  @Test
  @Tag("slow")
  void aPeerKilledInMidReadIsGoneLeavesNothingAndHarmsNoOtherLink() throws IOException {
    try (Peer doomed = startPeer()) {
      Link other = connect(owner);
      doomed.card();
      int held = holdingsOnceStarted().size();
      Link link = connect(doomed);
      CompletableFuture<Void> endless = readWithoutEnd(link);
      assertThat(Holdings.ofThisProcess()).hasSizeGreaterThan(held);

      doomed.kill();

      assertNoticed(link, endless, Fault.PEER_GONE);
      assertHoldsAtMost(held);
      fails(transfer.connect(doomed.card()), Fault.PEER_GONE, "cannot link");
      succeeds(other.read(RangeList.of(ALL)));
      assertHoldsOnly(List.of(ALL));
      assertOnItsWay(other);
    }
  }

  @Test
  @Tag("slow")
  void aPeerStoppedInMidReadIsFrozenLeavesNothingAndServesAgainOnceItWakes() throws Exception {
    connect(owner); // a driver keeps what it opens at its first use
    reopen(settings());
    List<String> before = holdingsOnceStarted();
    Link link = connect(owner);
    CompletableFuture<Void> endless = readWithoutEnd(link);

    try (var _ = owner.freeze()) {
      assertNoticed(link, endless, Fault.PEER_FROZEN);
      assertHoldsAtMost(before.size());
      soon()
          .untilAsserted(() ->
              assertThat(Holdings.ofThisProcess())
                  .filteredOn(it -> !it.startsWith("socket:"))
                  .isSubsetOf(before));
    }

    assertHoldsAtMost(before.size());
    succeeds(connect(owner).read(RangeList.of(ALL)));
    assertHoldsOnly(List.of(ALL));
  }

  @Test
  void nothingWritesOnceTheReadsOfAClosedLinkHaveFailed() throws Exception {
    Link link = connect(owner);
    CompletableFuture<Void> endless = readWithoutEnd(link);

    try (var _ = owner.freeze()) {
      link.close();
      fails(endless, Fault.CLOSED);
      memory.clear(BYTES);
    }

    Range elsewhere = new Range(0, BYTES, 4096);
    succeeds(connect(owner).read(RangeList.of(elsewhere)));
    transfer.close();
    assertHoldsOnly(List.of(elsewhere));
  }

  @Test
  @Tag("slow")
  void aReaderKilledInMidReadLeavesNoSharedMemoryAndItsOwnerServesOn() throws IOException {
    try (Peer reader = startPeer()) {
      assertThat(reader.readFrom(owner.card())).contains("transport=" + way.transport(kind));
      reader.ask("flood");
      assertThat(reader.proc("maps")).doesNotContainPattern("(?m)/dev/shm/\\S+$|/SYSV");

      reader.close();

      assertThat(Files.readAllLines(Path.of("/proc/sysvipc/shm")))
          .extracting(segment -> segment.strip().split("\\s+", -1)[4])
          .doesNotContain(Long.toString(reader.pid()));
    }
    soon()
        .untilAsserted(
            () -> assertThat(Holdings.of(owner.pid())).noneMatch(it -> it.contains("-serve")));
    assertThat(owner.ask("status")).contains("inUse=0");
    succeeds(connect(owner).read(RangeList.of(ALL)));
    assertHoldsOnly(List.of(ALL));
  }

  @Test
  @Tag("slow")
  void aProcessWithOpenLinksSleepsAndAnIdleLinkNoticesWhenItQuits() throws Exception {
    try (Peer idle = startPeer()) {
      idle.readFrom(owner.card());
      Link link = connect(idle);
      succeeds(link.read(RangeList.of(ALL)));
      Duration[] last = {Duration.ofDays(-1)};

      soon()
          .alias("a second in which it uses under 2% of a core")
          .pollInterval(Duration.ofSeconds(1))
          .until(() -> {
            Duration before = last[0];
            last[0] = idle.cpuTime();
            return last[0].minus(before).toMillis() < 20;
          });
      idle.quit();

      assertThat(succeeds(link.ending()).fault()).isEqualTo(Fault.PEER_GONE);
    }
  }

  /**
   * A new thread takes a moment to tell Linux its name, and a listing under /proc can skip an entry
   * while others come or go. So this waits for a list that stays the same.
   */
  private static List<String> holdingsOnceStarted() {
    AtomicReference<List<String>> last = new AtomicReference<>(List.of());
    return soon()
        .pollInterval(Duration.ofMillis(100))
        .until(
            Holdings::ofThisProcess,
            held ->
                held.equals(last.getAndSet(held))
                    && held.stream().anyMatch(it -> it.startsWith("transfer-accept")));
  }

  /** Returns once it is under way. */
  private static CompletableFuture<Void> readWithoutEnd(Link link) {
    CompletableFuture<Void> endless = link.read(Memory.endless());
    succeeds(link.read(RangeList.of(new Range(0, 0, 1))));
    return endless;
  }

  private void assertNoticed(Link link, CompletableFuture<Void> read, Fault fault) {
    long start = System.nanoTime();
    fails(read, fault);
    long millis = Duration.ofNanos(System.nanoTime() - start).toMillis();
    IO.println("%s, %s, %s: %s after %s ms".formatted(provider, kind, way, fault, millis));
    assertThat(link.isOpen()).isFalse();
    assertThat(succeeds(link.ending()).fault()).isEqualTo(fault);
    fails(link.read(RangeList.of(ALL)), fault);
  }

  private void assertHoldsAtMost(int held) {
    soon()
        .atMost(Duration.ofSeconds(20))
        .untilAsserted(() -> assertThat(Holdings.ofThisProcess()).hasSizeLessThanOrEqualTo(held));
    assertThat(transfer.status().signals().inUse()).isZero();
  }
}
