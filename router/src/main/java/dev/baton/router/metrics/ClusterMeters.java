package dev.baton.router.metrics;

import dev.baton.router.nodes.Breakers;
import dev.baton.router.pool.Pool;
import dev.baton.router.pool.Pools;
import dev.baton.routing.Routing;
import io.micrometer.core.instrument.Tags;

/** The nodes' last statuses as meters. Each scrape has its own, so none outlives a boot. */
final class ClusterMeters {

  private ClusterMeters() {}

  static String scrape(Pools pools, Breakers breakers) {
    Scrape scrape = new Scrape();
    NodeMeters nodes = new NodeMeters(scrape, breakers);
    LinkMeters links = new LinkMeters(scrape);
    LimitMeters limits = new LimitMeters(scrape);
    int refusedPairs = 0;
    for (Pool pool : pools.all()) {
      Routing routing = pool.routing();
      Tags tags = tagsOf(pool, pools);
      limits.describe(pool, tags);
      scrape.flag(
          "baton.serving", "1 if a request can be served", tags, routing.obstacle().isEmpty());
      routing.cluster().members().forEach(member -> nodes.describe(member, routing, tags));
      routing.cluster().links().forEach(link -> links.describe(link, tags));
      scrape.gauge(
          "baton.model.revisions",
          "Versions of the model on the nodes that are up",
          tags,
          routing.cluster().revisions().size());
      refusedPairs += routing.cluster().refusedPairs().size();
    }
    scrape.gauge(
        "baton.refused.pairs",
        "Pairs of nodes whose fingerprints differ",
        Tags.empty(),
        refusedPairs);
    return scrape.text();
  }

  static Tags tagsOf(Pool pool, Pools pools) {
    return pools.all().size() > 1 ? Tags.of("pool", pool.name()) : Tags.empty();
  }
}
