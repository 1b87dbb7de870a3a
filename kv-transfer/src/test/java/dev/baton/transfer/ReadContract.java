package dev.baton.transfer;

import static dev.baton.transfer.Memory.ALL;
import static dev.baton.transfer.Memory.BYTES;
import static dev.baton.transfer.Outcomes.allSucceed;
import static dev.baton.transfer.Outcomes.fails;
import static dev.baton.transfer.Outcomes.succeeds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.device.DeviceKind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What every path promises while both processes are well. */
abstract class ReadContract extends TwoProcesses {
  ReadContract(Provider provider, Way way, DeviceKind kind) {
    super(provider, way, kind);
  }

  @Test
  void readsAllOfThePeersMemoryAndReportsHow() {
    Link link = connect(owner);
    assertThat(link.report().gbPerSecond()).as("the probe's rate").isPositive();
    assertHoldsOnly(List.of());

    succeeds(link.read(RangeList.of(ALL)));

    assertHoldsOnly(List.of(ALL));
    assertOnItsWay(link);
    assertThat(link.report().path()).isEqualTo(way.path);
    assertThat(link.report().bytes()).isEqualTo(BYTES);
    assertThat(link.report().gbPerSecond()).isPositive();
  }

  @Test
  void shuffledRangesOfAwkwardSizesLandInPlaceAndPassTheirChecksums() {
    reopen(settings().withChecksums(true));
    Random random = new Random(1);
    List<Range> ranges = new ArrayList<>();
    for (long local = 3; local < BYTES - (4 << 20); ) {
      int bytes = 1 + random.nextInt(1 << random.nextInt(23));
      ranges.add(new Range(random.nextInt(BYTES - bytes), local, bytes));
      local += bytes + random.nextInt(2);
    }
    Collections.shuffle(ranges, random);
    Link link = connect(owner);

    succeeds(link.read(RangeList.of(ranges)));

    assertHoldsOnly(ranges);
    assertOnItsWay(link);
  }

  @Test
  void moreRangesThanOnePieceHoldsLandInPlace() {
    List<Range> ranges = scattered(9000, 48);

    succeeds(connect(owner).read(RangeList.of(ranges)));

    assertHoldsOnly(ranges);
  }

  @Test
  void aReadThatItsCallerMayCopyLandsInPlace() {
    List<Range> ranges = scattered(9000, 48);

    succeeds(connect(owner).readInline(RangeList.of(ranges)));

    assertHoldsOnly(ranges);
  }

  @Test
  void fiveThousandReadsAtOnceShareEightSignals() {
    reopen(settings().withSignals(8));
    List<Link> links = Stream.generate(() -> connect(owner)).limit(10).toList();
    List<Range> ranges = scattered(5000, 4096);

    allSucceed(
        IntStream.range(0, ranges.size())
            .parallel()
            .mapToObj(i -> links.get(i % links.size()).read(RangeList.of(ranges.get(i))))
            .toList());

    assertHoldsOnly(ranges);
    links.forEach(this::assertOnItsWay);
    assertThat(transfer.status().signals().size()).isEqualTo(8);
    assertThat(transfer.status().signals().peak()).isBetween(1, 8);
  }

  @Test
  void aShortReadOvertakesALongOneAndClosingTheTransferEndsThat() {
    Link link = connect(owner);
    CompletableFuture<Void> endless = link.read(Memory.endless());
    succeeds(link.read(RangeList.of(new Range(0, BYTES, 4096))));
    assertThat(endless).isNotDone();

    transfer.close();

    assertThat(endless).isDone();
    fails(endless, Fault.CLOSED);
    assertThat(link.isOpen()).isFalse();
    fails(transfer.connect(owner.card()), Fault.REFUSED, "closed");
  }

  @Test
  void aRangePastEitherEndFailsItsReadWholeAndSparesTheLink() {
    Link link = connect(owner);
    Range good = new Range(0, 0, 8);

    fails(link.read(RangeList.of(good, new Range(BYTES - 1, 8, 2))), Fault.REFUSED, "peer's");
    fails(link.read(RangeList.of(good, new Range(0, LOCAL_BYTES - 1, 2))), Fault.REFUSED, "local");

    Range lastByte = new Range(BYTES - 1, LOCAL_BYTES - 1, 1);
    succeeds(link.read(RangeList.of()));
    succeeds(link.read(RangeList.of(lastByte)));
    assertHoldsOnly(List.of(lastByte));
  }

  /** In the opposite order at the owner, so that none merge. */
  private static List<Range> scattered(int count, long bytes) {
    return IntStream.range(0, count)
        .mapToObj(i -> new Range((count - i) * bytes, i * bytes, bytes))
        .toList();
  }
}
