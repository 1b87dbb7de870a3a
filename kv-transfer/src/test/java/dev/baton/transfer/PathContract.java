package dev.baton.transfer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.baton.device.HostBuffer;
import dev.baton.device.host.HostDevice;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** What every path promises, between two real processes. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class PathContract {
  static final Duration PATIENCE = Duration.ofSeconds(30);
  static final int BYTES = PeerMain.BYTES;
  static final List<Range> ALL = List.of(new Range(0, 0, BYTES));

  /** Larger than the peer's, so that each side's bound is tested alone. */
  private static final int LOCAL_BYTES = BYTES + 4096;

  private final Provider provider;
  private final TransferPath path;
  private final String transport;
  final HostBuffer original = new HostDevice().allocate(BYTES);
  final HostBuffer memory = new HostDevice().allocate(LOCAL_BYTES);
  private Peer owner;
  Transfer transfer;

  PathContract(Provider provider, TransferPath path, String transport) {
    this.provider = provider;
    this.path = path;
    this.transport = transport;
  }

  @BeforeAll
  void startOwner() throws IOException {
    if (provider == Provider.UCX) {
      Peer.assumeUcx();
    }
    PeerMain.fill(original.segment());
    owner = new Peer(provider);
  }

  @AfterAll
  void stopOwner() {
    if (owner != null) {
      owner.close();
    }
    original.close();
    memory.close();
  }

  @BeforeEach
  void open() {
    memory.segment().fill((byte) 0);
    transfer =
        Transfer.open(
            new TransferSettings(provider, InetAddress.getLoopbackAddress(), path), memory);
  }

  @AfterEach
  void close() {
    transfer.close();
  }

  @Test
  void readsAllOfThePeersMemoryAndReportsHow() {
    Link link = connect(owner);

    assertThat(link.read(ALL)).succeedsWithin(PATIENCE);

    assertHoldsOnly(ALL);
    assertThat(link.report().gbPerSecond()).isPositive();
    assertThat(link.report())
        .isEqualTo(new LinkReport(path, transport, link.report().gbPerSecond(), BYTES, null));
  }

  @Test
  void shuffledRangesOfAwkwardSizesLandInPlaceAndNowhereElse() {
    Random random = new Random(1);
    List<Range> ranges = new ArrayList<>();
    for (long local = 3; local < BYTES - (4 << 20); ) {
      int bytes = 1 + random.nextInt(1 << random.nextInt(23));
      ranges.add(new Range(random.nextInt(BYTES - bytes), local, bytes));
      local += bytes + random.nextInt(2);
    }
    Collections.shuffle(ranges, random);

    assertThat(connect(owner).read(ranges)).succeedsWithin(PATIENCE);

    assertHoldsOnly(ranges);
  }

  @Test
  void manyThreadsReadThroughTwoLinksAtOnce() {
    List<Link> links = List.of(connect(owner), connect(owner));
    int bytes = BYTES / 1024;

    List<CompletableFuture<Void>> reads =
        IntStream.range(0, 1024)
            .parallel()
            .mapToObj(i ->
                links
                    .get(i % 2)
                    .read(List.of(new Range((long) i * bytes, (long) i * bytes, bytes))))
            .toList();

    assertThat(reads).allSatisfy(read -> assertThat(read).succeedsWithin(PATIENCE));
    assertHoldsOnly(ALL);
  }

  @Test
  void aRangePastEitherEndFailsItsReadWholeAndSparesTheLink() {
    Link link = connect(owner);
    Range good = new Range(0, 0, 8);

    assertFails(link.read(List.of(good, new Range(BYTES - 1, 8, 2))), "past the peer's");
    assertFails(link.read(List.of(good, new Range(0, LOCAL_BYTES - 1, 2))), "past the local");
    assertFails(link.read(List.of(new Range(Long.MAX_VALUE, 0, Long.MAX_VALUE))), "past");

    List<Range> lastByte = List.of(new Range(BYTES - 1, LOCAL_BYTES - 1, 1));
    assertThat(link.read(lastByte)).succeedsWithin(PATIENCE);
    assertHoldsOnly(lastByte);
  }

  @Test
  void aPeerKilledInMidReadFailsItsLinkAndNoOther() throws IOException {
    Link other = connect(owner);
    try (Peer doomed = new Peer(provider)) {
      Link link = connect(doomed);
      CompletableFuture<Void> endless = link.read(Collections.nCopies(100_000, ALL.getFirst()));
      assertThat(link.read(List.of(new Range(0, 0, 1)))).succeedsWithin(PATIENCE);

      doomed.kill();

      assertFails(endless, "");
      assertThat(link.isOpen()).isFalse();
      assertFails(link.read(ALL), "");
      assertFails(transfer.connect(doomed.card()), "cannot link");
    }
    assertThat(other.read(ALL)).succeedsWithin(PATIENCE);
    assertHoldsOnly(ALL);
  }

  @Test
  void anIdleLinkNoticesThatItsPeerHasClosed() throws Exception {
    try (Peer leaving = new Peer(provider)) {
      Link link = connect(leaving);

      assertThat(leaving.quit()).isZero();

      await().until(() -> !link.isOpen());
    }
  }

  @Test
  void closingTheLinkEndsReadsFromAFrozenPeerAndNothingWritesAfterwards() throws Exception {
    try (Peer frozen = new Peer(provider)) {
      Link link = connect(frozen);
      frozen.freeze();
      CompletableFuture<Void> endless = link.read(Collections.nCopies(100_000, ALL.getFirst()));
      List<Range> elsewhere = List.of(new Range(0, BYTES, 4096));
      assertThat(connect(owner).read(elsewhere)).succeedsWithin(PATIENCE);

      link.close();

      assertFails(endless, "closed");
      memory.segment().asSlice(0, BYTES).fill((byte) 0);
      transfer.close();
      assertHoldsOnly(elsewhere);
    }
  }

  @Test
  void closingTheTransferEndsItsReadsAndRefusesNewLinks() {
    Link link = connect(owner);
    CompletableFuture<Void> endless = link.read(Collections.nCopies(100_000, ALL.getFirst()));

    transfer.close();

    assertThat(endless).isCompletedExceptionally();
    assertThat(link.isOpen()).isFalse();
    assertFails(transfer.connect(owner.card()), "closed");
  }

  @Test
  void aCardFromAnEarlierBootOnTheSamePortIsRefused() {
    String place = owner.card().substring(0, owner.card().lastIndexOf(' '));
    String otherSecret = transfer.card().substring(transfer.card().lastIndexOf(' '));

    assertFails(transfer.connect(place + otherSecret), "refused the card");
    assertFails(transfer.connect(place), "a card is");
    assertFails(transfer.connect(""), "a card is");
  }

  @Test
  void aKilledProcessLeavesNoSharedMemoryAndItsPeerServesOn() throws IOException {
    assumeTrue(Files.exists(Path.of("/proc/sysvipc/shm")), "needs Linux");
    try (Peer reader = new Peer(provider)) {
      assertThat(reader.readFrom(owner.card())).contains("transport=" + transport);
      assertThat(reader.proc("maps")).doesNotContain("/dev/shm", "/SYSV");
      reader.kill();

      assertThat(Files.readAllLines(Path.of("/proc/sysvipc/shm")))
          .extracting(segment -> segment.strip().split("\\s+", -1)[4])
          .doesNotContain(Long.toString(reader.pid()));
    }
    assertThat(connect(owner).read(ALL)).succeedsWithin(PATIENCE);
  }

  @Test
  void aProcessWithOpenLinksSleeps() throws IOException {
    try (Peer idle = new Peer(provider)) {
      idle.readFrom(owner.card());
      assertThat(connect(idle).read(ALL)).succeedsWithin(PATIENCE);
      Duration[] last = {Duration.ofDays(-1)};

      await("a second in which it uses under 2% of a core")
          .pollDelay(Duration.ZERO)
          .pollInterval(Duration.ofSeconds(1))
          .atMost(PATIENCE)
          .until(() -> {
            Duration before = last[0];
            last[0] = idle.cpuTime();
            return last[0].minus(before).toMillis() < 20;
          });
    }
  }

  Link connect(Peer peer) {
    return transfer.connect(peer.card()).join();
  }

  void assertHoldsOnly(List<Range> ranges) {
    MemorySegment expected = MemorySegment.ofArray(new byte[LOCAL_BYTES]);
    for (Range range : ranges) {
      MemorySegment.copy(
          original.segment(), range.remoteOffset(), expected, range.localOffset(), range.bytes());
    }
    assertThat(memory.segment().mismatch(expected)).as("the first wrong byte").isEqualTo(-1);
  }

  static void assertFails(CompletableFuture<?> result, String message) {
    assertThat(result)
        .failsWithin(PATIENCE)
        .withThrowableOfType(ExecutionException.class)
        .havingCause()
        .isInstanceOf(TransferException.class)
        .withMessageContaining(message);
  }
}
