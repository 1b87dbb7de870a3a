package dev.baton.bench.plan;

import dev.baton.bench.load.Limits;
import dev.baton.bench.load.Load;
import dev.baton.bench.load.OfferedLoad;
import dev.baton.bench.steps.NodeProfile;
import java.time.Duration;
import java.util.function.Consumer;
import java.util.function.DoubleFunction;

/**
 * What is to be served, by nodes of what kind, and how fast.
 *
 * @param rate requests a second
 * @param linkGbPerSecond between any two nodes
 */
public record Question(
    NodeProfile node, double linkGbPerSecond, Load load, double rate, Limits limits) {
  /** Simulated nodes poll and tick while they are idle, so even an empty day takes seconds. */
  private static final Duration LONGEST_LOAD = Duration.ofDays(1);

  public Question {
    Simulator.requireLink(linkGbPerSecond);
    if (load.atRate(rate).requests().getLast().at().compareTo(LONGEST_LOAD) > 0) {
      throw new IllegalArgumentException(
          "at this rate the load lasts over a day; raise --request-rate or lower --num-prompts");
    }
    requireFit(load, node.sizes());
  }

  Simulator simulator(
      DoubleFunction<OfferedLoad> offered, Limits within, Consumer<String> progress) {
    return new Simulator(node, linkGbPerSecond, offered, within, progress);
  }

  static void requireFit(Load load, NodeProfile.Sizes sizes) {
    if (load.longest() > sizes.longestRequest()) {
      boolean model = load.longest() > sizes.maxModelLen();
      throw new IllegalArgumentException(
          "the load has a request of %d tokens, and %s at most %d; %sshorten it with --input-scale or --output-scale"
              .formatted(
                  load.longest(),
                  model ? "the model takes" : "a node's pool holds",
                  model ? sizes.maxModelLen() : sizes.longestRequest(),
                  model ? "" : "raise --kv-blocks, or "));
    }
  }
}
