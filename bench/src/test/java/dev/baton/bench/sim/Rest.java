package dev.baton.bench.sim;

import dev.baton.bench.sim.node.SimNode;
import dev.baton.bench.sim.node.World;
import dev.baton.engine.EngineStats;
import dev.baton.engine.backend.KvGroup;
import dev.baton.handoff.Cancellable;
import dev.baton.handoff.Outlet;
import dev.baton.protocol.BlockHash;
import dev.baton.protocol.CacheEvent;
import dev.baton.routing.load.Worker;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** What must hold once no request is left. */
final class Rest {
  private final World world;
  private final Workload workload;
  private final Journal journal;

  Rest(World world, Workload workload, Journal journal) {
    this.world = world;
    this.workload = workload;
    this.journal = journal;
  }

  static boolean isClean(SimNode node) {
    EngineStats stats = node.stats();
    return stats.running() + stats.waiting() == 0
        && stats.blocks().held() + stats.blocks().quarantined() == 0
        && node.service().lender().open() == 0;
  }

  /** The workers are what the living routers know of each boot. */
  void check(List<Worker> workers) {
    for (Worker worker : workers) {
      if (worker.load().attempts() + worker.load().backlog().prompts() > 0) {
        journal.violated(
            Violation.Promise.NOTHING_IS_HELD_AT_REST,
            "a router still counts work on " + worker.id());
      }
    }
    for (SimNode node : world.nodes()) {
      if (!isClean(node)) {
        journal.violated(
            Violation.Promise.NOTHING_IS_HELD_AT_REST, node.service().status().toString());
      }
      Set<BlockHash> cache = snapshot(node);
      checkContent(node, cache);
      workers.stream()
          .filter(worker -> worker.id().equals(node.id()))
          .forEach(worker -> checkIndex(worker, cache));
    }
  }

  /** Finds wrong KV in blocks that were cached and that no pass has read since. */
  private void checkContent(SimNode node, Set<BlockHash> cache) {
    if (cache.size() != node.stats().blocks().cached()) {
      journal.violated(
          Violation.Promise.INDEX_EQUALS_THE_CACHES,
          "%s has %s and lists %d".formatted(node.id(), node.stats().blocks(), cache.size()));
    }
    Set<BlockHash> unexplained = new HashSet<>(cache);
    List<KvGroup> groups = node.model().layout().groups();
    for (int group = 0; group < groups.size(); group++) {
      Set<Long> pool = new HashSet<>();
      for (int block = 0; block < groups.get(group).blocks(); block++) {
        pool.add(node.model().read(group, block));
      }
      for (var known : workload.blocks.entrySet()) {
        if (pool.contains(known.getValue().digest())) {
          unexplained.remove(known.getKey().inGroup(group));
        }
      }
    }
    if (!unexplained.isEmpty()) {
      journal.violated(
          Violation.Promise.KV_IS_WHOLE_AND_VALID, node.id() + " caches KV that it does not have");
    }
  }

  private void checkIndex(Worker worker, Set<BlockHash> cache) {
    workload.blocks.forEach((hash, block) -> {
      if (IntStream.range(0, worker.node().status().pools().size())
          .anyMatch(group ->
              worker.cache().has(block.sequence(), group, block.index())
                  != cache.contains(hash.inGroup(group)))) {
        journal.violated(
            Violation.Promise.INDEX_EQUALS_THE_CACHES,
            "a router is wrong about %s on %s".formatted(hash, worker.id()));
      }
    });
    if (!cache.isEmpty()) {
      journal.count(Sighting.INDEXED_BLOCK, worker.id());
    }
  }

  private Set<BlockHash> snapshot(SimNode node) {
    List<CacheEvent> events = new ArrayList<>();
    Cancellable feed =
        node.service()
            .watchCache(
                new Outlet<>() {
                  @Override
                  public void send(CacheEvent event) {
                    events.add(event);
                  }

                  @Override
                  public void close() {}
                });
    world
        .timeline()
        .runUntil(() -> !events.isEmpty() && events.getLast().whole(), Duration.ofSeconds(1));
    feed.cancel();
    return events.stream().flatMap(event -> event.stored().stream()).collect(Collectors.toSet());
  }
}
