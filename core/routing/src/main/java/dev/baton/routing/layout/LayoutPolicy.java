package dev.baton.routing.layout;

import dev.baton.protocol.NodeStatus;
import dev.baton.protocol.Role;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Chooses a layout. It keeps no state, so routers that hear the same reports choose alike. */
public final class LayoutPolicy {
  private LayoutPolicy() {}

  /**
   * Empty if the layout should stay as it is.
   *
   * @param nodes the ready nodes of one fingerprint, pinned ones included
   * @param sinceLastChange since a node last changed its role or joined
   */
  public static Optional<Layout> choose(
      List<NodeStatus> nodes, int minPrefills, int maxPrefills, Duration sinceLastChange) {
    int current = (int) nodes.stream().filter(node -> node.role() == Role.PREFILL).count();
    int allowed = Math.clamp(current, minPrefills, Math.max(minPrefills, maxPrefills));
    return allowed == current
        ? Optional.empty()
        : Optional.of(new Layout(allowed, "--disaggregate and the pinned nodes leave no other"));
  }
}
