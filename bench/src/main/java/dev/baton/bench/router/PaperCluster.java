package dev.baton.bench.router;

import dev.baton.bench.replay.LlamaOnH200;
import dev.baton.protocol.BlockCounts;
import dev.baton.protocol.BlockHash;
import dev.baton.protocol.CacheEvent;
import dev.baton.protocol.Capacity;
import dev.baton.protocol.EngineCounts;
import dev.baton.protocol.Fingerprint;
import dev.baton.protocol.HandoffTail;
import dev.baton.protocol.LinkStatus;
import dev.baton.protocol.NodeState;
import dev.baton.protocol.NodeStatus;
import dev.baton.protocol.Role;
import dev.baton.protocol.Traffic;
import dev.baton.protocol.TransferState;
import dev.baton.protocol.Wire;
import dev.baton.protocol.role.RoleStatus;
import dev.baton.routing.Routing;
import dev.baton.routing.RoutingSettings;
import dev.baton.routing.cluster.Gate;
import dev.baton.routing.cluster.Member;
import dev.baton.routing.placement.Disaggregation;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * A router that has been told of nodes that do not exist: half for prefill, with every link open.
 */
final class PaperCluster {
  /** Of each node: 1,024,000 tokens. */
  static final int BLOCKS = 16_000;

  private static final Fingerprint MODEL =
      new Fingerprint(Wire.VERSION, "weights", "tokenizer", "rope", "bf16", Prompts.BLOCK_SIZE);
  private static final long BLOCK_BYTES = 8 << 20;
  private static final int MAX_SEQUENCES = 256;
  private static final int MAX_BATCH_TOKENS = 4096;

  private final SplittableRandom random = new SplittableRandom(0);
  private final Routing routing =
      new Routing(
          MODEL.tokenizer(),
          RoutingSettings.of(Disaggregation.AUTO),
          System::nanoTime,
          _ -> Gate.NONE);
  private final List<URI> prefills;
  private final List<URI> decodes;

  PaperCluster(int nodes) {
    prefills = urls("prefill", nodes / 2);
    decodes = urls("decode", nodes - nodes / 2);
    routing.list(prefills, decodes);
    prefills.forEach(
        url -> routing.heard(url, status(url, Role.PREFILL, List.of()), System.nanoTime()));
    for (URI url : decodes) {
      List<LinkStatus> links = prefills.stream().map(from -> link(from, url)).toList();
      routing.heard(url, status(url, Role.DECODE, links), System.nanoTime());
    }
  }

  Routing routing() {
    return routing;
  }

  /** Gives every node a new snapshot. */
  void fill(Supplier<List<BlockHash>> caches) {
    for (Member member : routing.cluster().members()) {
      List<BlockHash> blocks = caches.get();
      for (int from = 0; from < blocks.size(); from += CacheEvent.MAX_HASHES) {
        int to = Math.min(blocks.size(), from + CacheEvent.MAX_HASHES);
        CacheEvent piece =
            new CacheEvent(
                member.url().getHost(),
                from / CacheEvent.MAX_HASHES,
                blocks.subList(from, to),
                List.of(),
                to == blocks.size());
        if (!routing.cached(member.url(), piece)) {
          throw new IllegalStateException("the index has refused a snapshot");
        }
      }
    }
  }

  private static List<URI> urls(String role, int count) {
    return IntStream.range(0, count)
        .mapToObj(i -> URI.create("http://" + role + i + ".invalid"))
        .toList();
  }

  /** Each has some work from other routers. */
  private NodeStatus status(URI url, Role role, List<LinkStatus> links) {
    int held = random.nextInt(BLOCKS / 4);
    int queuedTokens = role == Role.PREFILL ? random.nextInt(Prompts.TOKENS) : 0;
    return new NodeStatus(
        url.getHost(),
        RoleStatus.pinned(role),
        1,
        "none",
        MODEL,
        2 * Prompts.TOKENS,
        random.nextInt(MAX_SEQUENCES / 4),
        0,
        new BlockCounts(BLOCKS, 0, BLOCKS - held, held, 0),
        0,
        0,
        new TransferState("none", Map.of(), new TransferState.Signals(0, 0, 0, 0)),
        links,
        NodeState.READY,
        null,
        0,
        new Capacity(
            BLOCK_BYTES,
            MAX_SEQUENCES,
            0,
            0,
            queuedTokens,
            List.of(),
            List.of(),
            MAX_BATCH_TOKENS,
            LlamaOnH200.TIMES,
            Traffic.NONE),
        null,
        false,
        null,
        null,
        EngineCounts.NONE);
  }

  private LinkStatus link(URI from, URI to) {
    return new LinkStatus(
        from.getHost(),
        to.getHost(),
        LinkStatus.State.OPEN,
        null,
        null,
        random.nextDouble(5, 50),
        0,
        null,
        List.of(),
        0,
        HandoffTail.NONE);
  }
}
