package dev.baton.protocol.role;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.baton.protocol.Role;
import dev.baton.protocol.role.RoleStatus.Source;
import java.time.Duration;

/** What a router asks of a node's role. A late or repeated order does no harm. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
@JsonSubTypes({
  @JsonSubTypes.Type(value = RoleOrder.Change.class, name = "change"),
  @JsonSubTypes.Type(value = RoleOrder.Steer.class, name = "steer")
})
public sealed interface RoleOrder {

  /** The boot that is meant. Any other refuses. */
  String nodeId();

  /**
   * Sets the role and who decides it from now on, if the node's epoch is still {@code epoch}. The
   * present role with {@link Source#CLUSTER} gives an operator's node back to the cluster.
   */
  record Change(String nodeId, long epoch, Role role, Source source, String reason)
      implements RoleOrder {
    public Change {
      if (source == Source.COMMAND) {
        throw new IllegalArgumentException("only a node's own command can pin its role");
      }
    }
  }

  /**
   * Takes or renews the lease that names the one router that chooses the layout.
   *
   * @param needsPrefill whether the router can serve nothing without a prefill node. It then takes
   *     the lease from one that can
   */
  record Steer(String nodeId, String routerId, boolean needsPrefill) implements RoleOrder {
    /** How long the layout stands still after the router that steers has died. */
    public static final Duration TERM = Duration.ofSeconds(6);
  }
}
