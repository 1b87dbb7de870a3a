package dev.baton.protocol.lease;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.baton.protocol.BlockRun;
import dev.baton.protocol.GenerationEvent;
import java.time.Duration;

/**
 * A prefill node's answer to an order: the grant, the start, the blocks of each cache group in
 * order, and the first token. Of a windowed group come only those from the last window on. A
 * failure may end it at any point. The stream lasts as long as the lease.
 */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
@JsonSubTypes({
  @JsonSubTypes.Type(value = LendEvent.Granted.class, name = "granted"),
  @JsonSubTypes.Type(value = LendEvent.Lent.class, name = "lent"),
  @JsonSubTypes.Type(value = LendEvent.Relay.class, name = "relay")
})
public sealed interface LendEvent {
  /** The lender voids the lease if a whole {@code term} passes with no renewal. */
  record Granted(LeaseId lease, Duration term) implements LendEvent {
    public static final Duration MAX_TERM = Duration.ofDays(1);

    public Granted {
      requireNonNull(lease, "lease");
      if (!term.isPositive() || term.compareTo(MAX_TERM) > 0) {
        throw new IllegalArgumentException("a lease's term must be above zero and at most a day");
      }
    }
  }

  /**
   * These blocks of the lender's pool are written and may be read. With none, it shows progress.
   */
  record Lent(BlockRun run) implements LendEvent {
    public Lent {
      requireNonNull(run, "run");
      requireNonNull(run.blocks(), "blocks");
    }
  }

  /** For the router: the start, the prompt's log-probabilities, the first token or a failure. */
  record Relay(GenerationEvent event) implements LendEvent {
    public Relay {
      requireNonNull(event, "event");
    }
  }
}
