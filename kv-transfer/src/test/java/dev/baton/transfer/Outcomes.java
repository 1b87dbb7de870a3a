package dev.baton.transfer;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;

/** Waits, with a deadline that only a hang reaches. */
public final class Outcomes {
  public static final Duration PATIENCE = Duration.ofSeconds(60);

  private Outcomes() {}

  public static <T> T succeeds(CompletableFuture<T> result) {
    assertThat(result).succeedsWithin(PATIENCE);
    return result.join();
  }

  public static void allSucceed(List<CompletableFuture<Void>> results) {
    succeeds(CompletableFuture.allOf(results.toArray(CompletableFuture<?>[]::new)));
  }

  public static TransferException fails(CompletableFuture<?> result, Fault fault, String... words) {
    assertThat(result)
        .failsWithin(PATIENCE)
        .withThrowableOfType(ExecutionException.class)
        .withCauseInstanceOf(TransferException.class);
    TransferException failure = (TransferException) result.exceptionNow();
    assertThat(failure.fault()).as(failure.getMessage()).isEqualTo(fault);
    for (String word : words) {
      assertThat(failure).hasMessageContaining(word);
    }
    return failure;
  }

  public static ConditionFactory soon() {
    return Awaitility.await()
        .pollInSameThread()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(10))
        .atMost(PATIENCE);
  }
}
