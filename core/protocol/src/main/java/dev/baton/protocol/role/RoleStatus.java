package dev.baton.protocol.role;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.baton.protocol.Role;
import java.time.Instant;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A node's role, and how it came to have it.
 *
 * @param since when the role was last set, by the node's clock; only for people
 * @param epoch grows with each {@link RoleOrder.Change} that this boot accepts
 * @param steeredBy the router that holds this node's {@link RoleOrder.Steer} lease; null if none
 */
public record RoleStatus(
    Role role,
    Source source,
    String reason,
    Instant since,
    long epoch,
    @Nullable String steeredBy) {

  /** Who decides the role. */
  public enum Source {
    /** The node's command, for the whole boot. */
    COMMAND,
    /** An operator, until one gives it back to the cluster. */
    OPERATOR,
    CLUSTER;

    @JsonValue
    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** Of a node whose start is not known, such as another engine's worker. */
  public static RoleStatus pinned(Role role) {
    return pinned(role, Instant.EPOCH);
  }

  public static RoleStatus pinned(Role role, Instant since) {
    return new RoleStatus(
        role, Source.COMMAND, "it was started as a " + role + " node", since, 0, null);
  }

  /** Whether the node can take either role. */
  @JsonIgnore
  public boolean isFlexible() {
    return source != Source.COMMAND;
  }

  public RoleStatus withSteeredBy(@Nullable String routerId) {
    return new RoleStatus(role, source, reason, since, epoch, routerId);
  }
}
