package dev.baton.protocol.lease;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.baton.protocol.BlockRun;
import dev.baton.protocol.GenerationEvent;
import java.time.Duration;

/**
 * A prefill node's answer to an order: the grant, the start, every block of the prompt in order,
 * and the first token. A failure may end it at any point. The stream lasts as long as the lease.
 */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
@JsonSubTypes({
  @JsonSubTypes.Type(value = LendEvent.Granted.class, name = "granted"),
  @JsonSubTypes.Type(value = LendEvent.Lent.class, name = "lent"),
  @JsonSubTypes.Type(value = LendEvent.Relay.class, name = "relay")
})
public sealed interface LendEvent {
  /** The lender voids the lease if a whole {@code term} passes with no renewal. */
  record Granted(LeaseId lease, Duration term) implements LendEvent {}

  /** These blocks of the lender's pool are written and may be read. */
  record Lent(BlockRun run) implements LendEvent {}

  /** For the router: the start, the first token or a failure. */
  record Relay(GenerationEvent event) implements LendEvent {}
}
