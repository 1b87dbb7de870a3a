package dev.baton.bench.replay;

import dev.baton.routing.load.Claim;
import dev.baton.routing.load.Worker;
import dev.baton.routing.placement.Demand;
import dev.baton.routing.placement.Route;
import dev.baton.routing.placement.Rule;
import dev.baton.routing.placement.Shortlist;

/**
 * Dynamo's KV router with its defaults: the fewest uncached blocks to compute, queued ones
 * included, plus active decode blocks. A prefill node has none of the second kind, and a decode
 * node that is handed its KV none of the first. Like Baton's, its index comes from cache events.
 *
 * <p>Where the router may, it takes Dynamo's option of leaving a prompt on its decode node.
 */
final class DynamoRule implements Rule {
  private static final int LOCAL_TOKENS = 2048;
  private static final double LOCAL_SHARE = 0.7;

  @Override
  public Route pick(Shortlist list) {
    Demand demand = list.demand();
    if (!list.remote()) {
      Worker decode =
          Baselines.least(list.decodes(), d -> toCompute(d, demand) + d.load().heldTokens());
      int uncached = uncached(decode, demand);
      if (list.prefills().isEmpty()
          || (uncached < LOCAL_TOKENS && uncached < LOCAL_SHARE * demand.tokens())) {
        return new Route(decode, null);
      }
    }
    return new Route(
        Baselines.least(list.decodes(), d -> d.load().heldTokens()),
        Baselines.least(list.prefills(), prefill -> toCompute(prefill, demand)));
  }

  private static long toCompute(Worker worker, Demand demand) {
    return uncached(worker, demand)
        + worker.load().claims().stream().mapToLong(Claim::uncachedTokens).sum();
  }

  private static int uncached(Worker worker, Demand demand) {
    return demand.tokens() - worker.cachedTokens(demand.prompt());
  }
}
