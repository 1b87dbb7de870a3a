package dev.baton.routing.cluster;

import dev.baton.protocol.NodeState;
import dev.baton.protocol.NodeStatus;
import dev.baton.protocol.Role;
import java.net.URI;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What is known of one address.
 *
 * @param listedAs null if the address was listed for no role
 * @param status the last one heard, even if the node has gone since
 * @param problem why the node is down; null if it is not
 * @param listed false once discovery has dropped it, while its last attempts run
 */
public record Member(
    URI url,
    @Nullable Role listedAs,
    @Nullable NodeStatus status,
    @Nullable String problem,
    boolean listed) {

  /** Only a ready node is given new work, and only one that is down loses the work it has. */
  public enum State {
    READY,
    CORDONED,
    DRAINING,
    DOWN;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /**
   * The node's own word, once there is one. A node that is left to the cluster starts by decoding.
   */
  public Role role() {
    return status == null ? Objects.requireNonNullElse(listedAs, Role.DECODE) : status.role();
  }

  public State state() {
    if (status == null || problem != null) {
      return State.DOWN;
    }
    return switch (status.state()) {
      case READY -> listed ? State.READY : State.CORDONED;
      case CORDONED -> State.CORDONED;
      case DRAINING -> State.DRAINING;
      case FAULTY -> State.DOWN;
    };
  }

  /** Whether it has gone on purpose: when last heard, it was draining and had no request left. */
  public boolean hasDrained() {
    return problem != null
        && status != null
        && status.state() == NodeState.DRAINING
        && status.running() + status.waiting() == 0;
  }

  /** The node at this address, unless it is down. */
  public Optional<Node> ifUp() {
    return status == null || problem != null
        ? Optional.empty()
        : Optional.of(new Node(url, status));
  }

  public @Nullable String id() {
    return status == null ? null : status.id();
  }

  Member with(@Nullable NodeStatus status, @Nullable String problem) {
    return new Member(url, listedAs, status, problem, listed);
  }

  Member listed(boolean listed) {
    return new Member(url, listedAs, status, problem, listed);
  }
}
