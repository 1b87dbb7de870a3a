package dev.baton.rpc;

import dev.baton.protocol.GenerationEvent;
import dev.baton.protocol.lease.LendEvent;
import java.util.concurrent.atomic.AtomicLong;

/**
 * One stream's share of the prompt scores that a node has not yet sent. They come as fast as a
 * prefill, and one message may hold over a thousand. Thread-safe.
 */
final class ScoreBacklog {
  /** Tokens and alternatives in all streams: 64 MiB, or twice what a router takes by default. */
  static final int MAX_SCORES = 2_000_000;

  private static final AtomicLong TOTAL = new AtomicLong();

  private long held;
  private boolean closed;

  /** Throws, which ends the stream and its work, if the node then holds too many. */
  void add(Object message) {
    long scores = scoresIn(message);
    if (scores > 0 && change(scores) > MAX_SCORES) {
      throw new IllegalStateException("too many prompt scores wait for their readers");
    }
  }

  void sent(Object message) {
    long scores = scoresIn(message);
    if (scores > 0) {
      change(-scores);
    }
  }

  synchronized void close() {
    change(-held);
    closed = true;
  }

  private synchronized long change(long scores) {
    long counted = closed ? 0 : scores;
    held += counted;
    return TOTAL.addAndGet(counted);
  }

  private static long scoresIn(Object message) {
    return switch (message) {
      case LendEvent.Relay(GenerationEvent event) -> scoresIn(event);
      case GenerationEvent.PromptLogprobs scores ->
          scores.entries().stream().mapToLong(entry -> 1 + entry.top().size()).sum();
      default -> 0;
    };
  }
}
