package dev.baton.transfer;

import java.util.List;
import java.util.concurrent.CompletableFuture;

/** A way to read one peer's memory. Any thread may call it, and no call blocks. */
public interface Link {
  /**
   * Copies the ranges. A read cannot be cancelled and has no deadline of its own: the future
   * completes, whether well or with a {@link TransferException}, only when nothing can write to the
   * local ranges any more. To be rid of a read that hangs, close the link.
   *
   * <p>Success does not show that the peer left its ranges alone meanwhile, or that it is alive.
   */
  CompletableFuture<Void> read(List<Range> ranges);

  LinkReport report();

  /** False once the link has failed or been closed. It never recovers: connect again. */
  boolean isOpen();

  /** Fails every read that has not begun, and those that have as soon as they have stopped. */
  void close();
}
