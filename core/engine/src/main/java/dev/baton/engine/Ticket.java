package dev.baton.engine;

import java.time.Duration;

/** The hold on a submitted {@link Job}. Any thread may call it, and calls take effect in order. */
public interface Ticket {
  /** Ends the job, if it has not ended, and frees its blocks. Nothing may still write to them. */
  void release();

  /**
   * For {@link Job.Receive}: the blocks are whole and valid, so decode on from this token.
   *
   * @param onNextStep runs on the engine's thread as the next step that it schedules begins, which
   *     makes the second token. It runs then even if the job has lost its place in that step.
   */
  void resume(int firstToken, Runnable onNextStep);

  default void resume(int firstToken) {
    resume(firstToken, () -> {});
  }

  /** For {@link Job.Receive}: the job is over, but its blocks must lie unused until released. */
  void quarantine();

  /**
   * Ends the job with {@code Yielded} as soon as it is decoding, and then keeps its blocks for an
   * heir, for so long, released or not. A job that holds no blocks is given back as a failure.
   */
  void requestYield(Duration keep);
}
