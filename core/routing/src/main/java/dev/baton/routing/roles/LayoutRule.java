package dev.baton.routing.roles;

import dev.baton.protocol.NodeStatus;
import dev.baton.routing.layout.Layout;
import dev.baton.routing.layout.LayoutPolicy;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * Chooses how many nodes compute prompts. Baton's is {@link LayoutPolicy#choose}, which has the
 * contract.
 */
@FunctionalInterface
public interface LayoutRule {

  Optional<Layout> choose(
      List<NodeStatus> nodes, int minPrefills, int maxPrefills, Duration sinceLastChange);
}
