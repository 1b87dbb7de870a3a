package dev.baton.bench.sim;

import dev.baton.bench.sim.node.SimNode;
import dev.baton.bench.sim.node.Slot;
import dev.baton.bench.sim.node.World;
import dev.baton.handoff.service.Exit;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;

/** Crashes, freezes, drains and cordons nodes during the storm, and replaces those that exit. */
final class Saboteur {
  private static final Duration LONGEST_RESTART = Duration.ofSeconds(3);

  /** After a short lease, a link outlives the first of these and may not outlive the second. */
  private static final List<Duration> OVERSTAYS =
      List.of(Duration.ofMillis(1500), Duration.ofSeconds(4));

  private static final Duration LONGEST_REACTION = Duration.ofMillis(3);

  private final Scenario scenario;
  private final Cues cues;
  private final RandomGenerator random;
  private final World world;
  private final Journal journal;
  private int pending;

  Saboteur(Scenario scenario, RandomGenerator random, World world, Cues cues, Journal journal) {
    this.cues = cues;
    this.scenario = scenario;
    this.random = random;
    this.world = world;
    this.journal = journal;
    world.nodes().forEach(this::supervise);
  }

  /**
   * @param crowd is sent when a frozen node's leases have run out, so that their blocks are reused
   * @param operator gives a node a role through a router
   */
  void plan(Runnable crowd, Consumer<SimNode> operator) {
    Duration term = scenario.limits().handoff().leaseTerm();
    plan(Mishap.CRASH, node -> node.host().kill());
    plan(Mishap.FREEZE_WITHIN_LEASE, node -> freeze(node, upTo(term.dividedBy(2))));
    plan(
        Mishap.FREEZE_PAST_LEASE,
        node -> {
          freeze(node, term.plus(upTo(anyOf(OVERSTAYS))));
          after(term, crowd);
        });
    plan(Mishap.DRAIN, this::drain);
    plan(Mishap.CORDON, this::cordon);
    plan(Mishap.ROLE_ORDER, operator);
    after(Scenario.STORM, cues::clear);
  }

  /** Whether all that it began is over, and every node is back. */
  boolean isDone() {
    return pending == 0;
  }

  private void plan(Mishap mishap, Consumer<SimNode> deed) {
    for (int times = scenario.has(mishap) ? random.nextInt(1, 4) : 0; times > 0; times--) {
      after(upTo(Scenario.STORM), () -> aim(cueFor(mishap), node -> strike(mishap, deed, node)));
    }
  }

  private Cues.Cue cueFor(Mishap mishap) {
    Cues.Cue any =
        anyOf(
            Stream.of(Cues.Cue.values())
                .filter(cue -> cue != Cues.Cue.ROLE_CHANGE || scenario.fleet().flexible() > 0)
                .toList());
    return switch (mishap) {
      case DRAIN, ROLE_ORDER -> anyOf(List.of(Cues.Cue.PASS, any));
      case FREEZE_PAST_LEASE -> anyOf(List.of(Cues.Cue.READ, Cues.Cue.READ, any));
      default -> any;
    };
  }

  private void aim(Cues.Cue cue, Consumer<SimNode> strike) {
    if (random.nextInt(4) == 0) {
      strike.accept(anyOf(List.copyOf(world.nodes())));
    } else {
      cues.await(
          cue, ids -> after(upTo(LONGEST_REACTION), () -> strike.accept(world.boot(anyOf(ids)))));
    }
  }

  private void strike(Mishap mishap, Consumer<SimNode> deed, SimNode node) {
    if (node.host().isDead() || node.host().isFrozen()) {
      return;
    }
    if (mishap == Mishap.ROLE_ORDER) {
      journal.count(mishap, node.id()); // it excuses no failure
    } else {
      journal.harm(mishap, node.host());
    }
    deed.accept(node);
  }

  private void freeze(SimNode node, Duration time) {
    node.freeze(time);
    after(time, () -> journal.note(node.id(), "thaws"));
  }

  /** The run does not end until the node has exited by itself. */
  private void drain(SimNode node) {
    pending++;
    node.host().onDeath(() -> pending--);
    node.service().drain();
  }

  private void cordon(SimNode node) {
    node.service().cordon(true);
    after(upTo(LONGEST_RESTART), () -> node.host().after(0, () -> node.service().cordon(false)));
  }

  private void supervise(SimNode node) {
    node.host()
        .onDeath(() -> {
          judgeExit(node);
          after(upTo(LONGEST_RESTART), () -> restart(node.slot()));
        });
  }

  private void judgeExit(SimNode node) {
    Exit exit = node.service().exit().getNow(null);
    if (exit == Exit.DRAINED) {
      journal.count(Sighting.DRAINED_EXIT, node.id());
    } else if (exit == Exit.FAILED && !new Excuses(scenario, world, journal).forFailing(node)) {
      journal.violated(
          Violation.Promise.FAILURES_HAVE_A_CAUSE,
          node.id() + " exits: " + node.service().status().fault());
    }
  }

  private void restart(Slot slot) {
    world.start(slot);
    journal.note(world.at(slot.url()).id(), "starts");
    supervise(world.at(slot.url()));
  }

  private void after(Duration delay, Runnable action) {
    pending++;
    world
        .timeline()
        .after(
            delay.toNanos(),
            () -> {
              pending--;
              action.run();
            });
  }

  private <T> T anyOf(List<T> options) {
    return options.get(random.nextInt(options.size()));
  }

  private Duration upTo(Duration limit) {
    return Duration.ofNanos(random.nextLong(limit.toNanos()));
  }
}
