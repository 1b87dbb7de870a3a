package dev.baton.router.admin;

import dev.baton.protocol.BlockCounts;
import dev.baton.protocol.Drafts;
import dev.baton.protocol.LinkStatus;
import dev.baton.protocol.ModelIdentity;
import dev.baton.protocol.NodeStatus;
import dev.baton.protocol.Role;
import dev.baton.protocol.TransferState;
import dev.baton.protocol.role.RoleStatus;
import dev.baton.router.nodes.Breakers;
import dev.baton.router.nodes.ServingRevision;
import dev.baton.router.pool.Pool;
import dev.baton.router.pool.Pools;
import dev.baton.routing.cluster.Member;
import dev.baton.routing.cluster.Node;
import dev.baton.routing.cluster.RefusedPair;
import java.net.URI;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The bodies of {@code /admin}'s answers. */
record Views(Pools pools, Breakers breakers) {
  private static final BlockCounts NO_BLOCKS = new BlockCounts(0, 0, 0, 0, 0);

  record ClusterView(
      List<NodeView> nodes,
      List<LinkStatus> links,
      List<RefusedPair> refusedPairs,
      int queued,
      List<PoolView> pools,
      List<RoleChangeView> roleChanges) {}

  /** {@code from} equals {@code to} if an operator has only taken the node or given it back. */
  record RoleChangeView(
      Instant at,
      String pool,
      String node,
      Role from,
      Role to,
      RoleStatus.Source setBy,
      String reason) {}

  /** {@code problem} is why it can serve no request, or null. Several revisions are a rollout. */
  record PoolView(
      String name,
      String kind,
      List<String> models,
      @Nullable String problem,
      @Nullable String routerRevision,
      List<ServingRevision> revisions) {}

  /** A node that is down keeps its last identity and totals, and shows no load. */
  record NodeView(
      @Nullable String id,
      String pool,
      Role role,
      RoleStatus.@Nullable Source roleSetBy,
      @Nullable String roleReason,
      @Nullable Instant roleSince,
      String host,
      URI url,
      @Nullable Long pid,
      @Nullable String device,
      @Nullable String model,
      @Nullable String revision,
      @Nullable String digest,
      String state,
      @Nullable String problem,
      boolean stalled,
      boolean drained,
      @Nullable String breaker,
      int running,
      int waiting,
      int leases,
      BlockCounts blocks,
      long promptTokensComputed,
      long tokensGenerated,
      @Nullable Drafts drafts,
      @Nullable TransferState transfer) {}

  ClusterView cluster() {
    return new ClusterView(
        ofAll(pool ->
            pool.routing().cluster().members().stream().map(member -> node(pool, member)).toList()),
        ofAll(pool -> pool.routing().cluster().links()),
        ofAll(pool -> pool.routing().cluster().refusedPairs()),
        pools.queued(),
        pools.all().stream().map(Views::pool).toList(),
        ofAll(Views::roleChanges));
  }

  private static List<RoleChangeView> roleChanges(Pool pool) {
    return pool.routing().roles().changes().stream()
        .map(change ->
            new RoleChangeView(
                change.at(),
                pool.name(),
                change.node(),
                change.from(),
                change.to(),
                change.source(),
                change.reason()))
        .toList();
  }

  private <T> List<T> ofAll(Function<Pool, List<T>> part) {
    return pools.all().stream().map(part).flatMap(List::stream).toList();
  }

  private static PoolView pool(Pool pool) {
    return new PoolView(
        pool.name(),
        pool.settings().kind().toString(),
        pool.servedNames(),
        pool.routing().obstacle().orElse(null),
        pool.routing().cluster().model().map(ModelIdentity::name).orElse(null),
        pool.watch().revisions());
  }

  NodeView node(Pool pool, Member member) {
    Optional<NodeStatus> last = Optional.ofNullable(member.status());
    Optional<NodeStatus> live = member.ifUp().map(Node::status);
    Optional<RoleStatus> role =
        last.filter(_ -> !pool.settings().kind().isForeign()).map(NodeStatus::roleStatus);
    Optional<ModelIdentity> model = last.map(NodeStatus::model);
    return new NodeView(
        member.id(),
        pool.name(),
        member.role(),
        role.map(RoleStatus::source).orElse(null),
        role.map(RoleStatus::reason).orElse(null),
        role.map(RoleStatus::since).orElse(null),
        member.url().getHost(),
        member.url(),
        last.map(NodeStatus::pid).filter(pid -> pid > 0).orElse(null),
        last.map(NodeStatus::device).orElse(null),
        model.map(ModelIdentity::id).orElse(null),
        model.map(ModelIdentity::revision).orElse(null),
        model.flatMap(_ -> last).map(status -> status.fingerprint().digest()).orElse(null),
        member.state().toString(),
        member.problem(),
        live.isPresent() && pool.routing().isStalled(member.url()),
        member.hasDrained(),
        member.ifUp().map(node -> breakers.state(node.peer())).orElse(null),
        live.map(NodeStatus::running).orElse(0),
        live.map(NodeStatus::waiting).orElse(0),
        live.map(NodeStatus::leases).orElse(0),
        live.map(NodeStatus::blocks).orElse(NO_BLOCKS),
        last.map(NodeStatus::promptTokensComputed).orElse(0L),
        last.map(NodeStatus::tokensGenerated).orElse(0L),
        last.map(NodeStatus::drafts).orElse(null),
        live.map(NodeStatus::transfer).orElse(null));
  }
}
