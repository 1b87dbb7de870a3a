package dev.baton.bench.router;

import dev.baton.bench.Report;
import dev.baton.bench.Samples;
import dev.baton.protocol.Origin;
import dev.baton.routing.Attempt;
import dev.baton.routing.RoutedRequest;
import dev.baton.routing.RoutingDecision;
import dev.baton.routing.index.NodeCache;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryMXBean;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;

/** How long a router takes to place a long prompt, and how much memory its index takes. */
public final class PlacementBench {
  public static final int NODES = 1000;
  public static final int PLACEMENTS = 5000;

  private static final int MANY_PROMPTS = 8;
  private static final double MIB = 1 << 20;

  private final Prompts prompts = new Prompts();
  private final List<Report.Row> rows = new ArrayList<>();
  private final int nodes;
  private final int placements;

  private PlacementBench(int nodes, int placements) {
    this.nodes = nodes;
    this.placements = placements;
  }

  /** Each case is measured over {@code placements}, after as many to warm up. */
  public static Report run(int nodes, int placements) {
    PlacementBench bench = new PlacementBench(nodes, placements);
    bench.measure();
    return new Report(
        String.format(
            Locale.ROOT,
            "Router: prompts of %,d tokens, %,d nodes with full caches of %,d blocks",
            Prompts.TOKENS,
            nodes,
            PaperCluster.BLOCKS),
        bench.rows);
  }

  private void measure() {
    long before = liveHeapBytes();
    PaperCluster cluster = new PaperCluster(nodes);
    place("uncached", cluster, 0);
    place("on 3% of nodes", cluster, 1);
    place("on 22% of nodes", cluster, MANY_PROMPTS);
    long heap = liveHeapBytes() - before;
    double bound = (double) nodes * PaperCluster.BLOCKS * NodeCache.BYTES_PER_BLOCK / MIB;
    rows.add(
        new Report.Row(
            "index",
            cluster.routing().indexBytes() / MIB,
            "MiB",
            String.format(Locale.ROOT, "its bound is %.2f", bound)));
    rows.add(
        new Report.Row(
            "live heap", heap / MIB, "MiB", "the index, and the status of every node and link"));
  }

  /** As many requests stay in flight as there are nodes. */
  private void place(String name, PaperCluster cluster, int promptsPerNode) {
    cluster.fill(() -> prompts.cache(PaperCluster.BLOCKS, promptsPerNode));
    Queue<RoutedRequest> inFlight = new ArrayDeque<>();
    double[] millis = new double[2 * placements];
    for (int i = 0; i < millis.length; i++) {
      RoutedRequest routed = cluster.routing().open(prompts.any(), new Origin("bench", 0), null);
      long start = System.nanoTime();
      CompletableFuture<RoutingDecision> decision = routed.next();
      millis[i] = (System.nanoTime() - start) / 1e6;
      if (!decision.isDone() || !(decision.join() instanceof Attempt)) {
        throw new IllegalStateException("a prompt has found no node");
      }
      inFlight.add(routed);
      if (inFlight.size() > nodes) {
        inFlight.remove().close();
      }
    }
    inFlight.forEach(RoutedRequest::close);
    Samples times = new Samples(Arrays.stream(millis).skip(placements));
    rows.add(
        new Report.Row(
            "placement, " + name + ", p99",
            times.percentile(99),
            "ms",
            String.format(Locale.ROOT, "median %.2f, once hashed", times.percentile(50))));
  }

  private static long liveHeapBytes() {
    MemoryMXBean memory = ManagementFactory.getMemoryMXBean();
    memory.gc();
    return memory.getHeapMemoryUsage().getUsed();
  }
}
