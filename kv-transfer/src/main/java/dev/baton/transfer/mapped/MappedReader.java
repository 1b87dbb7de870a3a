package dev.baton.transfer.mapped;

import dev.baton.device.Buffer;
import dev.baton.device.DeviceKind;
import dev.baton.device.Gatherer;
import dev.baton.transfer.TransferException;
import dev.baton.transfer.peer.Greeting;
import dev.baton.transfer.read.Doorbell;
import dev.baton.transfer.read.Piece;
import dev.baton.transfer.read.Prefaulter;
import dev.baton.transfer.read.ReadQueue;
import dev.baton.transfer.read.Region;
import dev.baton.transfer.read.Regions;
import dev.baton.transfer.read.Route;
import dev.baton.transfer.read.SignalPool;
import java.util.Optional;

/**
 * The thread of one mapped route. It owns the mappings, so they outlast the last copy, its own or a
 * caller's.
 */
final class MappedReader implements Runnable {
  // A piece is what a new read may wait behind: about a millisecond on a host, less on a GPU.
  private static final long HOST_PIECE_BYTES = 16L << 20;
  private static final long GPU_PIECE_BYTES = 256L << 20;

  /**
   * Two processes on one card take turns, and each piece waits for a turn of the other, which is 2
   * ms while that computes. A fast card copies this much within itself in as long.
   */
  private static final long SHARED_GPU_PIECE_BYTES = 4L << 30;

  private static final int PIECE_RANGES = 8192;

  private final Buffer peerMemory;
  private final Buffer peerProbe;
  private final Prefaulter prefaulter;
  private final Regions regions;
  private final SignalPool signals;
  private final Doorbell news = new Doorbell();
  private final ReadQueue reads;
  private final InlineReader inline;

  /** Where in the peer's memory the last copy ended. */
  private volatile long lastEnd;

  MappedReader(
      Buffer peerMemory, Buffer peerProbe, Greeting peer, Regions regions, SignalPool signals) {
    this.peerMemory = peerMemory;
    this.peerProbe = peerProbe;
    prefaulter = new Prefaulter(peerMemory, peer.probe().bytes());
    this.regions = regions;
    this.signals = signals;
    reads = new ReadQueue(pieceBytes(peer), PIECE_RANGES, news::ring);
    inline = new InlineReader(reads, signals, this::copyInline);
  }

  /** A GPU's copy may wait for another process's turn on the card, so no caller does that. */
  Route route(String transport) {
    if (!isOnHost()) {
      return new Route(transport, reads);
    }
    inline.warmUp(regions.scratchOffset());
    return new Route(transport, reads, inline);
  }

  @Override
  public void run() {
    try (peerMemory;
        peerProbe;
        prefaulter) {
      serve();
      inline.awaitLastCopy();
    }
  }

  /** Returns once the queue is closed. */
  private void serve() {
    try (Gatherer gatherer = regions.device().newGatherer()) {
      while (reads.isOpen()) {
        Piece piece = reads.next();
        if (piece == null) {
          prefaulter.expect(lastEnd, 0); // between reads, since it takes a core
          news.await();
        } else {
          complete(piece, () -> signals.hold(() -> gather(piece, gatherer)));
        }
      }
    } catch (RuntimeException | Error e) {
      reads.close(TransferException.of(e));
    }
  }

  private void copyInline(Piece piece) {
    complete(
        piece,
        () -> {
          try (Gatherer gatherer = regions.device().newGatherer()) {
            gather(piece, gatherer);
          }
        });
    prefaulter.expect(lastEnd, 0);
  }

  private void complete(Piece piece, Runnable copy) {
    try {
      copy.run();
    } catch (RuntimeException | Error e) {
      reads.close(TransferException.of(e));
    }
    reads.stopped(piece);
  }

  private void gather(Piece piece, Gatherer gatherer) {
    Buffer source = piece.region() == Region.PROBE ? peerProbe : peerMemory;
    gatherer.gather(source, regions.get(piece.region()), piece);
    if (piece.region() == Region.MEMORY) {
      lastEnd = piece.sourceOffset(piece.count() - 1) + piece.bytes(piece.count() - 1);
    }
  }

  private long pieceBytes(Greeting peer) {
    if (isOnHost()) {
      return HOST_PIECE_BYTES;
    }
    boolean sameCard = regions.device().busId().equals(Optional.of(peer.busId()));
    return sameCard ? SHARED_GPU_PIECE_BYTES : GPU_PIECE_BYTES;
  }

  private boolean isOnHost() {
    return regions.device().kind() == DeviceKind.CPU;
  }
}
