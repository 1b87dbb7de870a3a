package dev.baton.handoff.region;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.engine.backend.KvRegion;
import dev.baton.transfer.Fault;
import dev.baton.transfer.Link;
import dev.baton.transfer.LinkReport;
import dev.baton.transfer.Range;
import dev.baton.transfer.RangeList;
import dev.baton.transfer.Rejection;
import dev.baton.transfer.Transfer;
import dev.baton.transfer.TransferException;
import dev.baton.transfer.TransferPath;
import dev.baton.transfer.TransferStatus;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A reader with one region, and a peer with two whose links are in the test's hands. */
class JoinedTransferTest {
  private static final String PEER = "a\n30\nb";
  private static final RangeList BLOCK_2_INTO_5 = RangeList.of(new Range(200, 500, 100));

  private static final class HeldLink implements Link {
    final CompletableFuture<Void> read = new CompletableFuture<>();
    final CompletableFuture<TransferException> ending = new CompletableFuture<>();
    final LinkReport report;
    Range asked;
    boolean inline;

    HeldLink(TransferPath path, double gbPerSecond, Rejection... rejections) {
      report = new LinkReport(path, "by " + path, gbPerSecond, 7, List.of(rejections), 1);
    }

    @Override
    public CompletableFuture<Void> read(RangeList ranges) {
      asked = new Range(ranges.remoteOffset(0), ranges.localOffset(0), ranges.bytes());
      return read;
    }

    @Override
    public CompletableFuture<Void> readInline(RangeList ranges) {
      inline = true;
      return read(ranges);
    }

    @Override
    public LinkReport report() {
      return report;
    }

    @Override
    public boolean isOpen() {
      return !ending.isDone();
    }

    @Override
    public CompletableFuture<TransferException> ending() {
      return ending;
    }

    @Override
    public void close() {
      ending.complete(new TransferException(Fault.CLOSED, "closed"));
    }
  }

  private record Reaching(Map<String, Link> links) implements Transfer {
    @Override
    public CompletableFuture<Link> connect(String card) {
      return links.containsKey(card)
          ? CompletableFuture.completedFuture(links.get(card))
          : CompletableFuture.failedFuture(new TransferException(Fault.PEER_GONE, "no " + card));
    }

    @Override
    public String card() {
      return "own";
    }

    @Override
    public TransferStatus status() {
      throw new UnsupportedOperationException();
    }

    @Override
    public void close() {}
  }

  private final Rejection cure = new Rejection(TransferPath.MAPPED, Fault.PATH_FAILED, "do this");
  private final HeldLink a = new HeldLink(TransferPath.MAPPED, 3);
  private final HeldLink b = new HeldLink(TransferPath.STAGED, 3.5, cure);
  private final Transfer reader =
      JoinedTransfer.open(
          List.of(new KvRegion("all", 0, null, 100)), _ -> new Reaching(Map.of("a", a, "b", b)));

  @Test
  void aBlockIsCutWhereThePeersRegionsMeet() {
    var _ = reader.connect(PEER).join().read(BLOCK_2_INTO_5);
    assertThat(a.asked).isEqualTo(new Range(60, 500, 30));
    assertThat(b.asked).isEqualTo(new Range(140, 530, 70));
  }

  @Test
  void aCallerThatOffersToCopyOffersItToEveryPart() {
    var _ = reader.connect(PEER).join().readInline(BLOCK_2_INTO_5);
    assertThat(List.of(a, b)).allMatch(part -> part.inline);
  }

  @Test
  void aBlockOfOneGroupIsReadOnlyFromTheRegionsThatHoldIt() {
    List<KvRegion> regions =
        List.of(new KvRegion("window", 1, null, 70), new KvRegion("full", 0, null, 30));
    Transfer grouped = JoinedTransfer.open(regions, _ -> new Reaching(Map.of("a", a, "b", b)));

    var _ = grouped.connect(PEER).join().read(RangeList.of(new Range(230, 530, 70)));

    assertThat(a.asked).isNull();
    assertThat(b.asked).isEqualTo(new Range(140, 350, 70));
  }

  @Test
  void aFailedReadEndsOnlyWhenEveryPartHasStopped() {
    CompletableFuture<Void> read = reader.connect(PEER).join().read(BLOCK_2_INTO_5);
    a.read.completeExceptionally(new TransferException(Fault.WRONG_BYTES, "bad"));
    assertThat(read).isNotDone();
    b.read.complete(null);
    assertThat(TransferException.of(read.exceptionNow()).fault()).isEqualTo(Fault.WRONG_BYTES);
  }

  @Test
  void theEndOfOneLinkEndsTheOtherAndGivesItsCause() {
    Link link = reader.connect(PEER).join();
    b.ending.complete(new TransferException(Fault.PEER_FROZEN, "silent"));
    assertThat(a.isOpen()).isFalse();
    assertThat(link.isOpen()).isFalse();
    assertThat(link.ending().resultNow()).hasMessage("silent");
  }

  @Test
  void aReadThatTheEndCutsShortFailsWithItsCause() {
    CompletableFuture<Void> read = reader.connect(PEER).join().read(BLOCK_2_INTO_5);

    b.ending.complete(new TransferException(Fault.PEER_FROZEN, "silent"));
    b.read.completeExceptionally(b.ending.resultNow());
    assertThat(read).isNotDone();
    a.read.completeExceptionally(a.ending.resultNow());

    assertThat(read.exceptionNow()).hasMessage("silent");
  }

  @Test
  void ifOneRegionIsOutOfReachNoLinkStaysOpen() {
    assertThat(reader.connect("a\n30\nc").exceptionNow()).hasMessage("no c");
    assertThat(a.isOpen()).isFalse();
  }

  @Test
  void oneSlowRegionShowsInTheReport() {
    assertThat(reader.connect(PEER).join().report())
        .isEqualTo(new LinkReport(TransferPath.STAGED, "by staged", 5, 14, List.of(cure), 2));
  }

  @ParameterizedTest
  @ValueSource(strings = {"a\n100\nb", "a\n0\nb", "a\n130\nb", "a\nb", "a\n30", "a\nx\nb"})
  void regionsThatMakeUpNoBlockAreRefused(String card) {
    assertThat(reader.connect(card).exceptionNow()).hasMessageContaining("do not make up a block");
  }
}
