package dev.baton.bench.sim;

import dev.baton.routing.load.Worker;
import dev.baton.routing.placement.PredictedTime;
import dev.baton.routing.placement.Route;
import dev.baton.routing.placement.Rule;
import dev.baton.routing.placement.Shortlist;
import java.util.LinkedHashSet;
import java.util.Set;

/** Baton's rule, which keeps each worker that it is shown, so that a router's books can be read. */
final class Onlooker implements Rule {
  final Set<Worker> workers = new LinkedHashSet<>();

  private final Rule rule = new PredictedTime();

  @Override
  public Route pick(Shortlist shortlist) {
    workers.addAll(shortlist.decodes());
    workers.addAll(shortlist.prefills());
    return rule.pick(shortlist);
  }
}
