package dev.baton.bench.sim;

import dev.baton.bench.load.Limits;
import dev.baton.bench.load.OfferedLoad;
import dev.baton.bench.sim.node.Tuning;
import dev.baton.bench.sim.node.World;
import dev.baton.bench.sim.router.Client;
import dev.baton.bench.sim.router.Router;
import dev.baton.bench.sim.world.Timeline;
import dev.baton.protocol.AttemptId;
import dev.baton.protocol.Generation;
import dev.baton.protocol.LatencyLimits;
import dev.baton.protocol.Origin;
import dev.baton.protocol.Sampling;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.BooleanSupplier;

/** Replays requests on a fleet in which nothing fails. Equal input gives equal outcomes. */
public final class Simulation {
  /** Enough for the router to hear every node, introduce them, and see their links open. */
  private static final Duration WARM_UP = Duration.ofSeconds(3);

  /** From the last arrival. Every wait in the real code has a deadline far below it. */
  private static final Duration PATIENCE = Duration.ofDays(1);

  private final Timeline timeline = new Timeline();
  private final Router router;
  private final Costs costs;
  private final LatencyLimits limits;
  private int submitted;

  private Simulation(Fleet fleet, Policy policy) {
    costs = fleet.costs();
    limits = policy.limits();
    long messageNanos = costs.message().toNanos();
    World world = new World(fleet, Tuning.REPLAY, timeline, (_, _) -> messageNanos);
    router = new Router("router", world, policy.settings(), policy.rule());
    timeline.run(WARM_UP);
  }

  /**
   * The outcome of each arrival, in their order.
   *
   * @param arrivals in order of time. Each is drawn only when the one before has come, so the
   *     prompts of a long trace are never in memory together.
   */
  public static List<Outcome> replay(Fleet fleet, Policy policy, Iterator<Arrival> arrivals) {
    return replay(fleet, policy, arrivals, (outcome, _) -> outcome);
  }

  /** The same, with what {@code keep} makes of each outcome and of its gaps in milliseconds. */
  public static <T> List<T> replay(
      Fleet fleet,
      Policy policy,
      Iterator<Arrival> arrivals,
      BiFunction<Outcome, double[], T> keep) {
    Simulation simulation = new Simulation(fleet, policy);
    Map<Integer, T> outcomes = new TreeMap<>();
    while (arrivals.hasNext()) {
      Arrival arrival = arrivals.next();
      int number = simulation.submitted;
      simulation.runTo(arrival);
      simulation.submit(
          arrival,
          new Stopwatch(
              simulation.timeline,
              arrival.prompt().length,
              (outcome, gaps) -> outcomes.put(number, keep.apply(outcome, gaps))));
    }
    simulation.runUntil(() -> outcomes.size() == simulation.submitted);
    return List.copyOf(outcomes.values());
  }

  /**
   * Whether enough of the counted requests meet the limits. It stops once that is certain, or once
   * the warm-up has overwhelmed a fleet that has no role to change.
   */
  public static boolean passes(Fleet fleet, Policy policy, OfferedLoad offered, Limits limits) {
    Simulation simulation = new Simulation(fleet, policy);
    Attainment attainment = new Attainment(simulation.timeline, limits, offered.counted().size());
    Iterator<Arrival> arrivals = Arrival.of(offered.load());
    while (arrivals.hasNext() && !attainment.isCertain()) {
      if (fleet.flexible() == 0 && attainment.isOverwhelmed()) {
        return false;
      }
      Arrival arrival = arrivals.next();
      simulation.runTo(arrival);
      simulation.submit(
          arrival, attainment.watch(arrival, arrival.at().compareTo(offered.warmUp()) >= 0));
    }
    simulation.runUntil(attainment::isCertain);
    return attainment.passes();
  }

  private void runTo(Arrival arrival) {
    Duration wait = WARM_UP.plus(arrival.at()).minusNanos(timeline.nanos());
    if (wait.isNegative()) {
      throw new IllegalArgumentException("arrivals must come in order of time, from 0");
    }
    timeline.run(wait);
  }

  private void submit(Arrival arrival, Client client) {
    int number = submitted++;
    AttemptId id = new AttemptId("request-" + number, 0);
    Sampling sampling = new Sampling(1, 0, 1, number, 0);
    Generation generation =
        new Generation(id, arrival.prompt(), arrival.outputTokens(), new int[0], sampling, null);
    timeline.after(
        costs.intake(arrival.prompt().length).toNanos(),
        () -> router.submit(generation, new Origin(id.choiceId(), 0, limits), client));
  }

  private void runUntil(BooleanSupplier done) {
    if (!timeline.runUntil(done, PATIENCE)) {
      throw new IllegalStateException("some requests never ended");
    }
  }
}
