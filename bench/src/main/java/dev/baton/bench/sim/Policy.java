package dev.baton.bench.sim;

import dev.baton.protocol.LatencyLimits;
import dev.baton.routing.RoutingSettings;
import dev.baton.routing.placement.Disaggregation;
import dev.baton.routing.placement.Rule;

/** How a simulated router places requests. A rule may keep state, so use one for one replay. */
public record Policy(RoutingSettings settings, Rule rule, LatencyLimits limits) {
  public Policy(RoutingSettings settings, Rule rule) {
    this(settings, rule, LatencyLimits.DEFAULT);
  }

  public Policy(Disaggregation disaggregation, Rule rule) {
    this(RoutingSettings.of(disaggregation), rule);
  }

  /** With the limits that the router gives to every request. */
  public Policy within(LatencyLimits limits) {
    return new Policy(settings, rule, limits);
  }
}
