package dev.baton.engine.backend;

import java.util.List;

/**
 * Runs passes without waiting for them, so that the host can choose the next one meanwhile. At most
 * two are unfinished at a time, and they are finished in order. {@link Backend#run} and {@link
 * Backend#readLogits} may be called only while none is.
 */
public interface AsyncBackend {
  /** A pass that has been queued. Its slices' arrays have been read, and may change. */
  interface Flight {
    /** Waits until the pass is as done as after {@link Backend#run}, and returns the same. */
    int[] finish();
  }

  Flight start(List<Slice> batch);

  /**
   * Queues a pass behind the latest, whose picks the host need not have seen. Every slice has one
   * position. Its token is not read from the slice, whose array may end before it.
   *
   * @param picks for each slice, which element of the latest pass's result is its token
   */
  Flight follow(List<Slice> batch, int[] picks);
}
