package dev.baton.bench.sim;

import dev.baton.routing.RoutingSettings;
import dev.baton.routing.placement.Disaggregation;
import dev.baton.routing.placement.Rule;

/** How a simulated router places requests. A rule may keep state, so use one for one replay. */
public record Policy(RoutingSettings settings, Rule rule) {
  public Policy(Disaggregation disaggregation, Rule rule) {
    this(RoutingSettings.of(disaggregation), rule);
  }
}
