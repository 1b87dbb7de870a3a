package dev.baton.bench.handoff;

import dev.baton.device.DeviceKind;
import org.jspecify.annotations.Nullable;

/**
 * The sizes of a run.
 *
 * @param promptTokens of each of the first hand-offs
 * @param streams that decode while gaps are measured
 * @param cached whether the prefill node computes each prompt beforehand, so that two nodes on one
 *     card hardly take turns
 */
public record HandoffPlan(int promptTokens, int streams, boolean cached) {
  private static final int SHORTER_BY = 8;
  private static final int MAX_SHORT_TOKENS = 2000;

  /** Whole blocks are cached, which leaves the prefill node one token to compute. */
  private static final int GPU_PROMPT_TOKENS = 32_001;

  public HandoffPlan {
    if (promptTokens < SHORTER_BY || streams < 1) {
      throw new IllegalArgumentException(
          "--prompt-len must be %d or more, and --streams 1 or more".formatted(SHORTER_BY));
    }
  }

  public static HandoffPlan on(
      DeviceKind kind, @Nullable Integer promptTokens, @Nullable Integer streams, boolean cached) {
    boolean gpu = kind != DeviceKind.CPU;
    return new HandoffPlan(
        promptTokens != null ? promptTokens : gpu ? GPU_PROMPT_TOKENS : 1000,
        streams != null ? streams : gpu ? 16 : 4,
        cached || gpu);
  }

  /** Of the many requests whose gaps are timed. */
  int shortPromptTokens() {
    return Math.min(MAX_SHORT_TOKENS, promptTokens / SHORTER_BY);
  }
}
