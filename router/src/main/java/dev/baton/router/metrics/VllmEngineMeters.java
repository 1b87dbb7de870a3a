package dev.baton.router.metrics;

import static dev.baton.protocol.metrics.EngineSeries.CACHE_CONFIG;
import static dev.baton.protocol.metrics.EngineSeries.KV_USAGE;
import static dev.baton.protocol.metrics.EngineSeries.RUNNING;
import static dev.baton.protocol.metrics.EngineSeries.WAITING;

import dev.baton.protocol.NodeStatus;
import dev.baton.protocol.metrics.EngineSeries;
import dev.baton.router.pool.Pool;
import dev.baton.routing.cluster.Member;
import dev.baton.routing.cluster.Node;
import io.micrometer.core.instrument.Tags;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * vLLM's series about an engine, for one pool. A router reports its own queue. If nobody can scrape
 * its nodes it adds them, and so looks like one vLLM server to a dashboard or a gateway.
 */
final class VllmEngineMeters {
  private final Readings readings;
  private final Pool pool;
  private final boolean includesNodes;
  private final Tags tags;
  private final Map<EngineSeries, RunningTotal> totals = new HashMap<>();

  VllmEngineMeters(Readings readings, Pool pool, boolean includesNodes) {
    this.readings = readings;
    this.pool = pool;
    this.includesNodes = includesNodes;
    tags = Tags.of(EngineSeries.labels(pool.modelName()));
  }

  void describe() {
    if (!includesNodes) {
      gauge(WAITING, tags, pool.routing().queued());
      return;
    }
    List<Member> members = pool.routing().cluster().members();
    List<Node> nodes = members.stream().flatMap(member -> member.ifUp().stream()).toList();
    List<NodeStatus> up = nodes.stream().map(Node::status).toList();
    gauge(WAITING, tags, pool.routing().queued() + up.stream().mapToDouble(WAITING::of).sum());
    gauge(RUNNING, tags, up.stream().mapToDouble(RUNNING::of).sum());
    gauge(KV_USAGE, tags, up.stream().mapToDouble(KV_USAGE::of).max().orElse(0));
    if (!up.isEmpty()) {
      gauge(CACHE_CONFIG, tags.and(EngineSeries.cacheLabels(up)), 1);
    }
    for (EngineSeries series : EngineSeries.COUNTERS) {
      RunningTotal sum = totals.computeIfAbsent(series, _ -> new RunningTotal());
      sum.forgetAllBut(members.stream().map(Member::url).toList());
      nodes.forEach(node -> sum.saw(node.url(), node.id(), series.of(node.status())));
      readings.counter(series.name(), series.help(), tags, sum.total());
    }
  }

  private void gauge(EngineSeries series, Tags labels, double value) {
    readings.gauge(series.name(), series.help(), labels, value);
  }
}
