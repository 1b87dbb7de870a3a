package dev.baton.router.nodes;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.baton.protocol.Peer;
import dev.baton.routing.cluster.Gate;
import io.github.resilience4j.circuitbreaker.CircuitBreaker;
import io.github.resilience4j.circuitbreaker.CircuitBreakerConfig;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A circuit breaker for each boot. Status polls find a node that is dead; these are for one that
 * answers them and still fails its requests. Thread-safe.
 */
public final class Breakers {
  public static final List<String> STATES = List.of("closed", "open", "half_open");

  private static final Logger log = LoggerFactory.getLogger(Breakers.class);

  /** A breaker opens once half of its last outcomes, up to this many, are faults. */
  private static final int WINDOW = 6;

  /** So that one fault of a new node, even after a success, does not open its breaker. */
  private static final int MIN_OUTCOMES = 3;

  private final CircuitBreakerConfig config;
  private final Map<Peer, CircuitBreaker> breakers = new ConcurrentHashMap<>();

  /** After {@code pause} an open breaker lets one attempt through, whose outcome decides. */
  public Breakers(Duration pause) {
    config =
        CircuitBreakerConfig.custom()
            .slidingWindowSize(WINDOW)
            .minimumNumberOfCalls(MIN_OUTCOMES)
            .failureRateThreshold(50)
            .waitDurationInOpenState(pause)
            .permittedNumberOfCallsInHalfOpenState(1)
            .build();
  }

  public Gate gateFor(Peer boot) {
    CircuitBreaker breaker = CircuitBreaker.of(boot.id(), config);
    breaker
        .getEventPublisher()
        .onStateTransition(event ->
            log.warn(
                "the circuit breaker of node {} is {}",
                boot.id(),
                word(event.getStateTransition().getToState())));
    breakers.put(boot, breaker);
    return new BreakerGate(breaker, () -> breakers.remove(boot, breaker));
  }

  /** One of {@link #STATES}. */
  public String state(Peer boot) {
    CircuitBreaker breaker = breakers.get(boot);
    return word(breaker == null ? CircuitBreaker.State.CLOSED : breaker.getState());
  }

  private static String word(CircuitBreaker.State state) {
    return state.name().toLowerCase(Locale.ROOT);
  }

  /** No attempt counts as slow: its time depends on its prompt. */
  private record BreakerGate(CircuitBreaker breaker, Runnable forget) implements Gate {
    @Override
    public boolean tryEnter() {
      return breaker.tryAcquirePermission();
    }

    @Override
    public void succeeded() {
      breaker.onSuccess(0, NANOSECONDS);
    }

    @Override
    public void faulted() {
      breaker.onError(0, NANOSECONDS, new IllegalStateException("the node failed an attempt"));
    }

    @Override
    public void left() {
      breaker.releasePermission();
    }

    @Override
    public void close() {
      forget.run();
    }
  }
}
