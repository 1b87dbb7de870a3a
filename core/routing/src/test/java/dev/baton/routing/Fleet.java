package dev.baton.routing;

import dev.baton.protocol.BlockCounts;
import dev.baton.protocol.Capacity;
import dev.baton.protocol.Fingerprint;
import dev.baton.protocol.HandoffTail;
import dev.baton.protocol.LinkStatus;
import dev.baton.protocol.NodeState;
import dev.baton.protocol.NodeStatus;
import dev.baton.protocol.Role;
import dev.baton.protocol.TransferState;
import dev.baton.protocol.Wire;
import dev.baton.routing.cluster.Cluster;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Builds clusters from node names: p1 is a prefill node, d1 a decode node. */
public final class Fleet {
  public static final Fingerprint MODEL = fingerprint("weights", "tokenizer", 64);
  public static final int LIMIT = 4096;

  private Fleet() {}

  /** All nodes are ready, as of time 0. */
  public static Cluster of(String... names) {
    Cluster cluster = new Cluster(urls(names, Role.PREFILL), urls(names, Role.DECODE), "tokenizer");
    Stream.of(names).forEach(name -> cluster.heard(url(name), status(name, MODEL, LIMIT), 0));
    return cluster;
  }

  public static URI url(String name) {
    return URI.create("http://" + name + ".invalid");
  }

  public static Fingerprint fingerprint(String weights, String tokenizer, int blockSize) {
    return new Fingerprint(Wire.VERSION, weights, tokenizer, "rope", "bf16", blockSize);
  }

  /** A decode node has open links from p1 and p2. */
  public static NodeStatus status(String id, Fingerprint fingerprint, int limit) {
    Stream<String> lenders = role(id) == Role.DECODE ? Stream.of("p1", "p2") : Stream.empty();
    return status(
        id,
        fingerprint,
        limit,
        lenders.map(from -> link(from, id, LinkStatus.State.OPEN, null)).toList());
  }

  public static NodeStatus status(
      String id, Fingerprint fingerprint, int limit, List<LinkStatus> links) {
    BlockCounts blocks = new BlockCounts(8, 8, 0, 0, 0);
    TransferState transfer =
        new TransferState("ucx", Map.of(), new TransferState.Signals(8, 0, 0, 0));
    return new NodeStatus(
        id,
        role(id),
        1,
        "cpu",
        fingerprint,
        limit,
        0,
        0,
        blocks,
        0,
        0,
        transfer,
        links,
        NodeState.READY,
        null,
        0,
        new Capacity(1 << 20, 32, 0, 0, 0));
  }

  public static LinkStatus link(String from, String to, LinkStatus.State state, String reason) {
    return new LinkStatus(
        from, to, state, null, null, 0, 0, reason, List.of(), 0, HandoffTail.NONE);
  }

  private static List<URI> urls(String[] names, Role role) {
    return Stream.of(names).filter(name -> role(name) == role).map(Fleet::url).toList();
  }

  private static Role role(String name) {
    return name.startsWith("p") ? Role.PREFILL : Role.DECODE;
  }
}
