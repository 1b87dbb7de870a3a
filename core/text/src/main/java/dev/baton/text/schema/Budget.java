package dev.baton.text.schema;

import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/** Bounds one compilation. A step takes up to some tens of nanoseconds and of bytes. */
final class Budget {
  private static final int STEPS_PER_WORD = 8;

  private final SchemaLimits limits;
  private long stepsLeft;
  private String path = "#";
  private @Nullable String keyword;

  Budget(SchemaLimits limits) {
    this.limits = limits;
    stepsLeft = (long) STEPS_PER_WORD * limits.maxWords();
  }

  int maxDepth() {
    return limits.maxDepth();
  }

  /** Names what is being compiled, for a refusal. */
  void at(String path, @Nullable String keyword) {
    this.path = path;
    this.keyword = keyword;
  }

  /** Throws {@link CancellationException} once the thread has been interrupted. */
  void spend(long steps) {
    if (Thread.currentThread().isInterrupted()) {
      throw new CancellationException();
    }
    stepsLeft -= steps;
    if (stepsLeft < 0) {
      throw refusal("is too complex to compile").overBudget();
    }
  }

  void grow(int words) {
    if (words > limits.maxWords()) {
      throw refusal("takes the grammar over its limit of %d words".formatted(limits.maxWords()))
          .overBudget();
    }
  }

  SchemaException refusal(String reason) {
    return new SchemaException(keyword, path, reason);
  }
}
