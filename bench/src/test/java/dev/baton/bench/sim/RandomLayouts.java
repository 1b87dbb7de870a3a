package dev.baton.bench.sim;

import dev.baton.protocol.NodeStatus;
import dev.baton.routing.layout.Layout;
import dev.baton.routing.roles.LayoutRule;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.random.RandomGenerator;

/** A router's opinion of the layout, which changes every second or so while the storm lasts. */
record RandomLayouts(RandomGenerator random, Storm storm) implements LayoutRule {

  static final String REASON = "the seed drew it";

  @Override
  public Optional<Layout> choose(
      List<NodeStatus> nodes, int minPrefills, int maxPrefills, Duration sinceLastChange) {
    return storm.isRaging() && random.nextInt(3) == 0
        ? Optional.of(new Layout(random.nextInt(minPrefills, maxPrefills + 1), REASON))
        : Optional.empty();
  }
}
