package dev.baton.transfer;

import java.util.concurrent.CompletableFuture;

/**
 * A way to read one peer's memory. Any thread may call it, and only {@link #readInline} blocks. If
 * its path breaks it takes the next, and reads go on.
 */
public interface Link extends AutoCloseable {
  /**
   * Copies the ranges. A read cannot be cancelled: the future completes, whether well or with a
   * {@link TransferException}, only when nothing can write to the local ranges any more. It fails
   * if the peer dies or freezes meanwhile, or the link is closed.
   *
   * <p>Success does not show that the peer left its ranges alone meanwhile, or that it is alive.
   */
  CompletableFuture<Void> read(RangeList ranges);

  /**
   * As {@link #read}, but the calling thread itself copies a read of under 8 MiB of mapped host
   * memory, since a busy host takes longer to wake another. It never waits for the peer, or for
   * another read.
   */
  default CompletableFuture<Void> readInline(RangeList ranges) {
    return read(ranges);
  }

  /**
   * Says that reads into these local ranges are coming, so that host memory can be made resident
   * meanwhile. It changes no byte. Remote offsets, and whatever lies past the memory, are ignored.
   */
  default void prepare(RangeList ranges) {}

  LinkReport report();

  /** False once the link has failed or been closed. It never recovers: connect again. */
  boolean isOpen();

  /** Completes with the cause when the link stops being open. */
  CompletableFuture<TransferException> ending();

  /** Fails every read that has not begun, and those that have as soon as they have stopped. */
  @Override
  void close();
}
