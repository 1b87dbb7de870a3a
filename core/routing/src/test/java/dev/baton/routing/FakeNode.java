package dev.baton.routing;

import dev.baton.protocol.BlockCounts;
import dev.baton.protocol.Capacity;
import dev.baton.protocol.EngineCounts;
import dev.baton.protocol.Fingerprint;
import dev.baton.protocol.HandoffTail;
import dev.baton.protocol.LinkStatus;
import dev.baton.protocol.ModelIdentity;
import dev.baton.protocol.NodeState;
import dev.baton.protocol.NodeStatus;
import dev.baton.protocol.PoolStatus;
import dev.baton.protocol.Role;
import dev.baton.protocol.Share;
import dev.baton.protocol.Traffic;
import dev.baton.protocol.TransferState;
import dev.baton.protocol.Wire;
import dev.baton.protocol.cost.StepTimes;
import dev.baton.protocol.role.RoleStatus;
import java.net.URI;
import java.nio.file.Path;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a node says of itself, for a test to set. p1 is a prefill node, d1 a decode node, and n1
 * leaves its role to the cluster.
 */
final class FakeNode {
  static final int BLOCK = 64;
  static final Fingerprint MODEL = fingerprint("weights", "tokenizer", BLOCK);

  static final ModelIdentity IDENTITY = cached("org/small", "aaaaaaa1", "small");

  final URI url;
  final Map<String, LinkStatus> links = new LinkedHashMap<>();
  String id;
  Role role;
  RoleStatus.Source source;
  long epoch;
  @Nullable String steeredBy;
  @Nullable String hardware;
  Fingerprint fingerprint = MODEL;
  ModelIdentity identity = IDENTITY;
  NodeState state = NodeState.READY;
  int maxModelLength = 32_768;
  int maxSequences = 256;
  int blocks = 50_000;
  int heldBlocks;
  int running;
  long queuedTokens;
  @Nullable StepTimes times = Cards.DENSE;
  Traffic traffic = Traffic.NONE;
  List<Share> shares = List.of();
  List<PoolStatus> pools = List.of();
  boolean answers = true;
  long nextCacheEvent;

  FakeNode(String name) {
    url = URI.create("http://" + name + ".invalid");
    id = name;
    role = name.startsWith("p") ? Role.PREFILL : Role.DECODE;
    source = name.startsWith("n") ? RoleStatus.Source.CLUSTER : RoleStatus.Source.COMMAND;
  }

  static Fingerprint fingerprint(String weights, String tokenizer, int blockSize) {
    return new Fingerprint(Wire.VERSION, weights, tokenizer, "rope", "bf16", blockSize);
  }

  static ModelIdentity cached(String hubId, String commit, String shape) {
    Path folder = Path.of("/hub/models--" + hubId.replace("/", "--"), "snapshots", commit);
    return ModelIdentity.of(folder, shape);
  }

  /** It has carried nothing, so the rate is its probe's. */
  void probeLink(String from, String transport, double gbPerSecond) {
    link(from, LinkStatus.State.OPEN, transport, gbPerSecond, 0, null);
  }

  void openLink(String from, double gbPerSecond) {
    link(from, LinkStatus.State.OPEN, "shm", gbPerSecond, 1, null);
  }

  void failLink(String from, String reason) {
    link(from, LinkStatus.State.FAILED, null, 0, 0, reason);
  }

  void turn(Role to, RoleStatus.Source by) {
    role = to;
    source = by;
    epoch++;
  }

  NodeStatus status() {
    return new NodeStatus(
        id,
        new RoleStatus(role, source, "reason " + epoch, Instant.EPOCH, epoch, steeredBy),
        1,
        "cpu",
        fingerprint,
        maxModelLength,
        running,
        0,
        new BlockCounts(blocks, blocks - heldBlocks, 0, heldBlocks, 0),
        0,
        0,
        new TransferState("ucx", Map.of(), new TransferState.Signals(8, 0, 0, 0)),
        List.copyOf(links.values()),
        state,
        state == NodeState.FAULTY ? "a pass hangs" : null,
        0,
        new Capacity(
            8 << 20, maxSequences, 0, 0, queuedTokens, shares, pools, 4096, times, traffic),
        null,
        false,
        identity,
        hardware,
        EngineCounts.NONE);
  }

  private void link(
      String from,
      LinkStatus.State state,
      @Nullable String transport,
      double rate,
      long bytes,
      @Nullable String reason) {
    links.put(
        from,
        new LinkStatus(
            from, id, state, null, transport, rate, bytes, reason, List.of(), 0, HandoffTail.NONE));
  }
}
