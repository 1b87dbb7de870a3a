package dev.baton.handoff.region;

import dev.baton.engine.backend.KvRegion;
import dev.baton.transfer.Link;
import dev.baton.transfer.SignalUse;
import dev.baton.transfer.Transfer;
import dev.baton.transfer.TransferSettings;
import dev.baton.transfer.TransferStatus;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Registers each region of a pool with a transfer of its own, which so has one device, and shows
 * them as one memory of rows. Row {@code b} is block {@code b} of each cache group in turn, as in
 * {@link dev.baton.engine.backend.KvLayout#offset}. A peer's regions may end elsewhere: a read is
 * cut wherever either side's do.
 */
public final class JoinedTransfer implements Transfer {
  private final List<Transfer> transfers = new ArrayList<>();
  private final List<Part> parts = new ArrayList<>();

  private JoinedTransfer() {}

  public static Transfer open(List<KvRegion> regions, TransferSettings settings) {
    return open(
        regions,
        region -> {
          int port = settings.port() == 0 ? 0 : settings.port() + regions.indexOf(region);
          return Transfer.open(
              settings.withPort(port).withBlockBytes(region.blockBytes()), region.buffer());
        });
  }

  /** The result owns the transfers that {@code register} opens. */
  public static Transfer open(List<KvRegion> regions, Function<KvRegion, Transfer> register) {
    JoinedTransfer joined = new JoinedTransfer();
    try {
      regions.stream()
          .sorted(Comparator.comparingInt(KvRegion::group))
          .forEachOrdered(region -> joined.add(register.apply(region), region.blockBytes()));
    } catch (RuntimeException e) {
      joined.close();
      throw e;
    }
    return joined;
  }

  /** Its first line is the card of the first region. */
  @Override
  public String card() {
    return Part.format(parts);
  }

  @Override
  public CompletableFuture<Link> connect(String peerCard) {
    return CompletableFuture.completedFuture(peerCard)
        .thenApply(card -> Part.parse(card, parts.getLast().to()))
        .thenCompose(this::link);
  }

  /** The signals are those of all regions together. */
  @Override
  public TransferStatus status() {
    return transfers.stream().map(Transfer::status).reduce(JoinedTransfer::sum).orElseThrow();
  }

  @Override
  public void close() {
    transfers.forEach(Transfer::close);
  }

  private void add(Transfer transfer, long blockBytes) {
    long from = parts.isEmpty() ? 0 : parts.getLast().to();
    transfers.add(transfer);
    parts.add(new Part(transfer.card(), from, from + blockBytes));
  }

  private CompletableFuture<Link> link(List<Part> peerParts) {
    List<CompletableFuture<JoinedLink.Lane>> lanes = new ArrayList<>();
    for (int i = 0; i < parts.size(); i++) {
      for (Part remote : peerParts) {
        Overlap overlap = new Overlap(remote, parts.get(i));
        if (overlap.bytes() > 0) {
          lanes.add(
              transfers
                  .get(i)
                  .connect(remote.card())
                  .thenApply(link -> new JoinedLink.Lane(overlap, link)));
        }
      }
    }
    return CompletableFuture.allOf(lanes.toArray(CompletableFuture<?>[]::new))
        .whenComplete((_, error) -> closeIfAnyFailed(lanes, error))
        .thenApply(_ -> JoinedLink.of(lanes.stream().map(CompletableFuture::resultNow).toList()));
  }

  private static void closeIfAnyFailed(
      List<CompletableFuture<JoinedLink.Lane>> lanes, @Nullable Throwable error) {
    if (error != null) {
      lanes.stream()
          .filter(lane -> !lane.isCompletedExceptionally())
          .forEach(lane -> lane.resultNow().link().close());
    }
  }

  private static TransferStatus sum(TransferStatus first, TransferStatus second) {
    SignalUse a = first.signals();
    SignalUse b = second.signals();
    return new TransferStatus(
        first.provider(),
        new SignalUse(
            a.size() + b.size(),
            a.inUse() + b.inUse(),
            a.peak() + b.peak(),
            a.waited().plus(b.waited())),
        first.userOptions());
  }
}
