package dev.baton.routing.placement;

import dev.baton.routing.index.PromptHashes;
import dev.baton.routing.load.Pace;
import dev.baton.routing.load.Worker;
import dev.baton.routing.placement.Cheapest.Pick;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * Baton's rule: the route that costs the least time. It picks the prefill node and then a decode
 * node for it, so its work grows with the nodes and not with the pairs.
 */
public final class PredictedTime implements Rule {
  /** The most prompt tokens that a decode node is asked to have ahead of it for a follow-up. */
  public static final int MAX_FOLLOW_UP_TOKENS = 1024;

  /** A decode node's time is dearer than a prefill node's: all its streams wait for a prompt. */
  private static final double LOCAL_PRICE = 4;

  /** No cache earns a node more than this times the mean number of attempts, plus the slack. */
  private static final double MAX_SHARE = 1.25;

  private static final int SHARE_SLACK = 8;

  /** Below this share of a route's cost, its link is no reason to look for another lender. */
  private static final double MINOR_TRANSFER = 0.1;

  /** The work of a prompt that would hold up another for about a second on a GPU. */
  private static final double LONG_WORK = 50_000;

  /** How much more a shorter prompt will pay to leave the last idle prefill node idle. */
  private static final double SPARE_NODE_WORK = 8192;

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
    if (!list.remote()) {
      Optional<Pick> followUp = decodes.by(costs::followUp);
      if (followUp.isPresent()) {
        return local(followUp.get());
      }
    }
    Cheapest prefills = new Cheapest(withinShare(list.prefills()), prompt);
    Pick prefill = prefill(list, prefills, costs);
    if (!list.remote()) {
      double limit = Pace.work(prefill.cachedTokens(), list.demand().tokens()) / LOCAL_PRICE;
      Optional<Pick> nearer = decodes.by(d -> costs.localWithin(d, limit));
      if (nearer.isPresent()) {
        return local(nearer.get());
      }
    }
    Function<Worker, Cheapest.Cost> pull = d -> costs.pull(prefill.worker(), d);
    Pick decode =
        decodes.by(pull).or(() -> new Cheapest(list.decodes(), prompt).by(pull)).orElseThrow();
    Pick lender =
        costs.transfer(prefill.worker(), decode) <= MINOR_TRANSFER * prefill.cost()
            ? prefill
            : prefills.by(p -> costs.prefillFor(p, decode)).orElseThrow();
    return new Route(decode.worker(), lender.worker());
  }

  /**
   * The last idle node is kept for a long prompt. Orders that are sent together reach a node in any
   * order, so a long one that has to share a node may get in front of a short one.
   */
  private static Pick prefill(Shortlist list, Cheapest prefills, Costs costs) {
    Pick best = prefills.by(costs::prefill).orElseThrow();
    boolean takesSpare =
        list.prefills().size() >= MIN_NODES_FOR_SPARE
            && Pace.work(best.cachedTokens(), list.demand().tokens()) < LONG_WORK
            && list.prefills().stream().allMatch(p -> costs.isIdle(p) == p.equals(best.worker()));
    return takesSpare
        ? prefills
            .by(p -> costs.prefill(p).plus(costs.isIdle(p) ? SPARE_NODE_WORK : 0))
            .orElseThrow()
        : best;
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
