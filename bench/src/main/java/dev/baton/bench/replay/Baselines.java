package dev.baton.bench.replay;

import dev.baton.protocol.Role;
import dev.baton.routing.load.Worker;
import dev.baton.routing.placement.Demand;
import dev.baton.routing.placement.Route;
import dev.baton.routing.placement.Rule;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.ToDoubleFunction;

/** The two plain rules. Every baseline gives a tie to the node that has waited longest for work. */
final class Baselines {
  static final Rule ROUND_ROBIN = eachRole((workers, _) -> least(workers, _ -> 0));

  static final Rule LEAST_LOADED = eachRole((workers, _) -> least(workers, Baselines::requests));

  private Baselines() {}

  /** A rule that picks the two nodes in the same way, and each without regard to the other. */
  static Rule eachRole(BiFunction<List<Worker>, Demand, Worker> pick) {
    return list ->
        new Route(
            pick.apply(list.decodes(), list.demand()),
            list.prefills().isEmpty() ? null : pick.apply(list.prefills(), list.demand()));
  }

  static Worker least(List<Worker> workers, ToDoubleFunction<Worker> cost) {
    return Collections.min(
        workers, Comparator.comparingDouble(cost).thenComparingLong(Worker::lastTurn));
  }

  /** A request is a prefill node's load until its first token. */
  static int requests(Worker worker) {
    return worker.role() == Role.PREFILL
        ? worker.load().backlog().prompts()
        : worker.load().attempts();
  }
}
