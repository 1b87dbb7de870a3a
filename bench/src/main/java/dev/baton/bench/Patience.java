package dev.baton.bench;

import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/**
 * Waits on a cluster that a benchmark has started.
 *
 * @param failure why the cluster has ended, once it has
 */
public record Patience(Supplier<Optional<String>> failure) {
  public static final Duration LIMIT = Duration.ofMinutes(10);

  private static final Duration POLL = Duration.ofMillis(100);

  public void await(String what, BooleanSupplier condition) throws InterruptedException {
    Instant deadline = Instant.now().plus(LIMIT);
    while (!condition.getAsBoolean()) {
      if (failure.get().isPresent() || Instant.now().isAfter(deadline)) {
        throw new IllegalStateException(failure.get().orElse("gave up waiting for " + what));
      }
      Thread.sleep(POLL);
    }
  }
}
