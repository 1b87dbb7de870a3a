package dev.baton.router.timeline;

import dev.baton.protocol.FinishReason;
import dev.baton.protocol.Generation;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Makes a {@link ChoiceSummary}, under its request's lock. */
final class ChoiceProgress {
  private static final long NOT_YET = -1;

  private final long queuedNanos;
  private long startedNanos = NOT_YET;
  private long firstTokenNanos = NOT_YET;
  private long lastTokenNanos = NOT_YET;
  private int promptTokens;
  private int maxTokens;
  private int tokens;
  private @Nullable FinishReason finish;

  ChoiceProgress(long queuedNanos) {
    this.queuedNanos = queuedNanos;
  }

  /** Later attempts are for what is left, so only the first tells what was asked for. */
  void ordered(Generation generation) {
    if (promptTokens == 0) {
      promptTokens = generation.promptLength();
      maxTokens = generation.maxTokens();
    }
  }

  void started(long nanos) {
    if (startedNanos == NOT_YET) {
      startedNanos = nanos;
    }
  }

  void stepped(long nanos, int newTokens, @Nullable FinishReason reason) {
    started(nanos);
    if (firstTokenNanos == NOT_YET) {
      firstTokenNanos = nanos;
    }
    lastTokenNanos = nanos;
    tokens += newTokens;
    finish = reason;
  }

  /** Empty if no node has begun it. */
  Optional<ChoiceSummary> summary(long endNanos) {
    boolean isSilent = firstTokenNanos == NOT_YET;
    return startedNanos == NOT_YET
        ? Optional.empty()
        : Optional.of(
            new ChoiceSummary(
                queuedNanos,
                startedNanos,
                isSilent ? endNanos : firstTokenNanos,
                isSilent ? endNanos : lastTokenNanos,
                promptTokens,
                maxTokens,
                tokens,
                finish));
  }
}
