package dev.baton.protocol;

import dev.baton.protocol.role.RoleStatus;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a serving node says of itself.
 *
 * @param id new at each boot
 * @param maxModelLength the most tokens that a prompt and its answer may have together
 * @param running requests that hold blocks
 * @param waiting requests that wait for blocks or for a place in the batch
 * @param blocks of all its pools together
 * @param promptTokensComputed tokens that this boot has computed other than by decoding them
 * @param links those that end at this node
 * @param fault why it is {@link NodeState#FAULTY}; otherwise null
 * @param leases that it has granted and that have not ended
 * @param drafts null unless it speculates
 * @param kernelFallback whether portable GPU kernels stand in for tuned ones that failed
 * @param model null unless it has loaded one from a folder
 * @param hardware equal for nodes that take turns on one device or on the same cores; null if no
 *     other node is known to share this one's
 */
public record NodeStatus(
    String id,
    RoleStatus roleStatus,
    long pid,
    String device,
    Fingerprint fingerprint,
    int maxModelLength,
    int running,
    int waiting,
    BlockCounts blocks,
    long promptTokensComputed,
    long tokensGenerated,
    TransferState transfer,
    List<LinkStatus> links,
    NodeState state,
    @Nullable String fault,
    int leases,
    Capacity capacity,
    @Nullable Drafts drafts,
    boolean kernelFallback,
    @Nullable ModelIdentity model,
    @Nullable String hardware,
    EngineCounts counts) {

  public Role role() {
    return roleStatus.role();
  }

  /** There is one at least. */
  public List<PoolStatus> pools() {
    return capacity.pools().isEmpty()
        ? List.of(new PoolStatus(null, capacity.blockBytes(), blocks))
        : capacity.pools();
  }

  /** Alerts and autoscaling go by the share that is in use, which a sum over pools would dilute. */
  public BlockCounts fullestPool() {
    return pools().stream()
        .map(PoolStatus::blocks)
        .max(Comparator.comparingDouble(BlockCounts::shareInUse))
        .orElseThrow();
  }
}
