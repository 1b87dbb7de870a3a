package dev.baton.routing.placement;

import dev.baton.routing.index.PromptHashes;
import dev.baton.routing.load.Load;
import dev.baton.routing.load.Worker;
import dev.baton.routing.placement.Cheapest.Pick;
import java.util.List;
import java.util.function.Function;

/**
 * Baton's rule: the route that costs the least time. It picks the prefill node and then a decode
 * node for it, so its work grows with the nodes and not with the pairs.
 */
public final class PredictedTime implements Rule {
  /** No cache earns a node more than this times the mean number of attempts, plus the slack. */
  private static final double MAX_SHARE = 1.25;

  private static final int SHARE_SLACK = 8;

  /** Below this share of a route's cost, its link is no reason to look for another lender. */
  private static final double MINOR_TRANSFER = 0.1;

  /** A prompt that holds up another for so long is a long one. */
  private static final double LONG_MILLIS = 1000;

  /** How much more a shorter prompt will pay to leave the last idle prefill node idle. */
  private static final double SPARE_NODE_MILLIS = 160;

  /** With fewer prefill nodes, one is too large a share to keep spare. */
  private static final int MIN_NODES_FOR_SPARE = 4;

  @Override
  public Route pick(Shortlist list) {
    Costs costs = new Costs(list);
    PromptHashes prompt = list.demand().prompt();
    Cheapest decodes = new Cheapest(withinShare(list.decodes()), prompt);
    if (list.prefills().isEmpty()) {
      return local(decodes.by(costs::local).orElseThrow());
    }
    Cheapest prefills = new Cheapest(withinShare(list.prefills()), prompt);
    Pick prefill = prefill(list, prefills, costs);
    Function<Worker, Cheapest.Cost> pull = d -> costs.pull(prefill.worker(), d);
    Pick decode =
        decodes.by(pull).or(() -> new Cheapest(list.decodes(), prompt).by(pull)).orElseThrow();
    Pick lender =
        costs.transfer(prefill.worker(), decode) <= MINOR_TRANSFER * prefill.cost()
            ? prefill
            : prefills.by(p -> costs.prefillFor(p, decode)).orElseThrow();
    if (!list.remote()) {
      double relinked =
          costs.prefillFor(lender.worker(), decode).of(lender.cachedTokens())
              - costs.transfer(prefill.worker(), decode);
      double remote = relinked + decode.cost() + costs.handOff(decode.worker());
      Pick local = decodes.by(costs::localInsteadOfRemote).orElseThrow();
      if (local.cost() <= remote || costs.ridesAlong(local, lender)) {
        return local(local);
      }
    }
    return new Route(decode.worker(), lender.worker());
  }

  /**
   * Among foreign workers, the last idle one is kept for a long prompt. They serve prompts in
   * order, so a long one that has to share a worker may get in front of a short one.
   */
  private static Pick prefill(Shortlist list, Cheapest prefills, Costs costs) {
    Pick best = prefills.by(costs::prefill).orElseThrow();
    Load load = best.worker().load();
    boolean takesSpare =
        !load.knowsItsTimes()
            && list.prefills().size() >= MIN_NODES_FOR_SPARE
            && load.times().promptMillis(best.cachedTokens(), list.demand().tokens()) < LONG_MILLIS
            && list.prefills().stream().allMatch(p -> isIdle(p) == p.equals(best.worker()));
    return takesSpare
        ? prefills.by(p -> costs.prefill(p).plus(isIdle(p) ? SPARE_NODE_MILLIS : 0)).orElseThrow()
        : best;
  }

  private static boolean isIdle(Worker worker) {
    return worker.load().backlog().isEmpty();
  }

  private static Route local(Pick decode) {
    return new Route(decode.worker(), null);
  }

  private static List<Worker> withinShare(List<Worker> workers) {
    long total = 0;
    int most = 0;
    for (Worker worker : workers) {
      total += worker.load().attempts();
      most = Math.max(most, worker.load().attempts());
    }
    double limit = MAX_SHARE * total / Math.max(1, workers.size()) + SHARE_SLACK;
    return most < limit
        ? workers
        : workers.stream().filter(worker -> worker.load().attempts() < limit).toList();
  }
}
