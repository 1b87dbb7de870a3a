package dev.baton.bench.replay;

import static dev.baton.routing.placement.Disaggregation.ALWAYS;
import static dev.baton.routing.placement.Disaggregation.AUTO;

import dev.baton.bench.sim.Policy;
import dev.baton.routing.placement.Disaggregation;
import dev.baton.routing.placement.PredictedTime;
import dev.baton.routing.placement.Rule;
import java.util.List;
import java.util.function.Supplier;

/** A way to place requests. All of them get Baton's nodes, filters and queue. */
record Contender(String name, Disaggregation disaggregation, Supplier<Rule> rule) {
  static final List<Contender> ALL =
      List.of(
          new Contender("Baton", AUTO, PredictedTime::new),
          new Contender("Baton (always remote)", ALWAYS, PredictedTime::new),
          new Contender("Dynamo", ALWAYS, DynamoRule::new),
          new Contender("Dynamo (local prefill)", AUTO, DynamoRule::new),
          new Contender("SGLang", ALWAYS, SglangRule::new),
          new Contender("least loaded", ALWAYS, () -> Baselines.LEAST_LOADED),
          new Contender("round robin", ALWAYS, () -> Baselines.ROUND_ROBIN));

  Policy policy() {
    return new Policy(disaggregation, rule.get());
  }
}
