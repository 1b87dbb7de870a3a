package dev.baton.handoff;

import java.time.Duration;

/**
 * How long a hand-off waits. These decide only when to give up: whether KV is valid is decided by
 * the commit alone.
 *
 * @param leaseTerm how long a silent decode node can tie up a prefill node's blocks
 * @param read how long reads may be in flight with none completing
 * @param quarantine how long an abandoned read may go on before its link is closed
 * @param reservation how long reserved blocks wait for the next word from a prefill node; longer
 *     than that node's queue, so that a busy node is reported as busy
 */
public record HandoffLimits(
    Duration leaseTerm, Duration read, Duration quarantine, Duration reservation) {
  public static final HandoffLimits DEFAULT =
      new HandoffLimits(
          Duration.ofSeconds(10),
          Duration.ofSeconds(30),
          Duration.ofSeconds(10),
          Duration.ofMinutes(5));
}
