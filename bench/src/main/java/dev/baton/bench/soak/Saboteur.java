package dev.baton.bench.soak;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Deals faults from a shuffled deck, one at a time: the next comes only when the last one's node is
 * ready again. One thread at a time uses it.
 */
final class Saboteur {
  enum Signal {
    SIGKILL,
    SIGSTOP,
    SIGTERM
  }

  record Fault(Signal signal, Child node) {}

  /** Freezes fall on either side of every deadline, from a link's heartbeats to a lease's term. */
  private static final double SHORTEST_FREEZE_MILLIS = 500;

  private static final double LONGEST_FREEZE_MILLIS = 15_000;

  private final Fleet fleet;
  private final List<Fault> deck;
  private final Duration longestRest;
  private final Random random;
  private final Consumer<String> log;
  private final List<Signal> dealt = new ArrayList<>();

  private Saboteur(
      Fleet fleet, List<Fault> deck, Duration longestRest, Random seeds, Consumer<String> log) {
    this.fleet = fleet;
    this.deck = new ArrayList<>(deck);
    this.longestRest = longestRest;
    this.random = new Random(seeds.nextLong());
    this.log = log;
  }

  /**
   * Two nodes that can decode share one, so that one of them is always up. Both others may be out.
   */
  static List<Saboteur> against(Fleet fleet, Random seeds, Consumer<String> log) {
    Function<Child, Stream<Fault>> faults =
        node ->
            Stream.of(Signal.values())
                .filter(signal -> signal == Signal.SIGSTOP || !fleet.witnesses().contains(node))
                .map(signal -> new Fault(signal, node));
    BiFunction<List<Child>, Integer, Saboteur> saboteur =
        (nodes, restSeconds) ->
            new Saboteur(
                fleet,
                nodes.stream().flatMap(faults).toList(),
                Duration.ofSeconds(restSeconds),
                seeds,
                log);
    return List.of(
        saboteur.apply(List.of(fleet.decode, fleet.flexible.getLast()), 4),
        saboteur.apply(List.of(fleet.flexible.getFirst()), 30),
        saboteur.apply(List.of(fleet.prefill), 8));
  }

  /** However soon the end comes, it deals half of its deck. */
  void dealUntil(Instant end) throws IOException, InterruptedException {
    int least = dealt.size() + Math.ceilDiv(deck.size(), 2);
    while (dealt.size() < least || Instant.now().isBefore(end)) {
      if (dealt.size() % deck.size() == 0) {
        Collections.shuffle(deck, random);
      }
      Fault fault = deck.get(dealt.size() % deck.size());
      Duration rest = Duration.ofMillis(random.nextLong(longestRest.toMillis()));
      double range = LONGEST_FREEZE_MILLIS / SHORTEST_FREEZE_MILLIS;
      Duration freeze =
          Duration.ofMillis(
              Math.round(SHORTEST_FREEZE_MILLIS * Math.pow(range, random.nextDouble())));
      Thread.sleep(Collections.min(List.of(rest, Instant.now().until(end))));
      if (dealt.size() < least || Instant.now().isBefore(end)) {
        dealt.add(fault.signal());
        inflict(fault, freeze);
      }
    }
  }

  List<Signal> dealt() {
    return dealt;
  }

  private void inflict(Fault fault, Duration freeze) throws IOException, InterruptedException {
    Child node = fault.node();
    node.checkAlive();
    String time = fault.signal() == Signal.SIGSTOP ? " for %d ms".formatted(freeze.toMillis()) : "";
    log.accept("%s to %s%s".formatted(fault.signal(), node.name(), time));
    switch (fault.signal()) {
      case SIGSTOP -> node.freeze(freeze);
      case SIGKILL -> {
        node.kill();
        node.restart();
      }
      case SIGTERM -> {
        node.drain();
        node.restart();
      }
    }
    fleet.awaitReady(node);
  }
}
