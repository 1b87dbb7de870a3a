package dev.baton.transfer.direct;

import dev.baton.transfer.TransferException;
import dev.baton.transfer.read.Piece;
import dev.baton.transfer.read.ReadQueue;
import dev.baton.transfer.read.SignalPool;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One route's copies in flight, each with its signal. Only the worker's thread calls it. */
final class Lane {
  /**
   * What is needed to open one.
   *
   * @param firstUsed completed with the protocol of the first copy, before that copy's read is
   */
  record Order(List<byte[]> peerKeys, ReadQueue reads, CompletableFuture<Protocol> firstUsed) {}

  private record Copy(Driver.Get get, Piece piece) {}

  /** In full pieces: enough to keep a device busy, and little for a new read to wait behind. */
  private static final int WINDOW = 4;

  private final Order order;
  private final ReadQueue reads;
  private final Driver.Channel channel;
  private final SignalPool signals;
  private final Runnable wake;

  private final Deque<Copy> copies = new ArrayDeque<>();

  private long bytesInFlight;
  private long lastOpenNanos = System.nanoTime();

  /** The signal for the next copy, held or asked for. */
  private @Nullable CompletableFuture<Void> signal;

  Lane(Order order, Driver.Channel channel, SignalPool signals, Runnable wake) {
    this.order = order;
    this.channel = channel;
    this.signals = signals;
    this.wake = wake;
    reads = order.reads();
  }

  /** Hands back finished copies, and returns whether there were any. */
  boolean reap() {
    boolean worked = false;
    while (!copies.isEmpty() && hasStopped(copies.getFirst())) {
      Copy copy = copies.removeFirst();
      copy.get().free();
      handBack(copy.piece());
      worked = true;
    }
    return worked;
  }

  /** Starts copies until it has {@code limit} in flight, and returns whether it started any. */
  boolean post(int limit) {
    boolean posted = false;
    while (copies.size() < limit
        && bytesInFlight < WINDOW * reads.maxPieceBytes()
        && reads.hasNext()
        && holdsSignal()) {
      Piece piece = reads.next();
      if (piece == null) {
        break;
      }
      signal = null;
      post(piece);
      posted = true;
    }
    if (reads.isOpen()) {
      lastOpenNanos = System.nanoTime();
    } else {
      giveUpSignal();
    }
    return posted;
  }

  /** Counts a signal that it has asked for. */
  int signalsHeld() {
    return copies.size() + (signal == null ? 0 : 1);
  }

  boolean isCopying() {
    return !copies.isEmpty();
  }

  boolean hasOutlivedItsRouteBy(Duration time) {
    return isCopying() && !isOpen() && System.nanoTime() - lastOpenNanos > time.toNanos();
  }

  boolean isOpen() {
    return reads.isOpen();
  }

  void fail(TransferException cause) {
    reads.close(cause);
    giveUpSignal();
  }

  /** Hands back the copies that never finished, once the driver that ran them is closed. */
  void abandonCopies() {
    copies.forEach(copy -> handBack(copy.piece()));
    copies.clear();
  }

  private boolean holdsSignal() {
    if (signal == null) {
      signal = signals.acquire();
      if (!signal.isDone()) {
        var _ = signal.thenRun(wake);
      }
    }
    return signal.isDone();
  }

  private void giveUpSignal() {
    if (signal != null) {
      var _ = signal.thenRun(signals::release);
      signal = null;
    }
  }

  private void post(Piece piece) {
    bytesInFlight += piece.bytes();
    try {
      boolean first = !order.firstUsed().isDone();
      copies.add(
          new Copy(
              channel.get(
                  piece.region(),
                  piece.sourceOffset(0),
                  piece.targetOffset(0),
                  piece.bytes(),
                  first),
              piece));
    } catch (RuntimeException | Error e) {
      reads.close(TransferException.of(e));
      handBack(piece);
    }
  }

  private boolean hasStopped(Copy copy) {
    try {
      if (!copy.get().isDone()) {
        return false;
      }
      if (!order.firstUsed().isDone()) {
        order.firstUsed().complete(copy.get().protocol());
      }
    } catch (RuntimeException | Error e) {
      reads.close(TransferException.of(e));
    }
    return true;
  }

  private void handBack(Piece piece) {
    bytesInFlight -= piece.bytes();
    signals.release();
    reads.stopped(piece);
  }
}
