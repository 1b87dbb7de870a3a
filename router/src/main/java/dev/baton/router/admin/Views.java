package dev.baton.router.admin;

import dev.baton.protocol.BlockCounts;
import dev.baton.protocol.Drafts;
import dev.baton.protocol.LinkStatus;
import dev.baton.protocol.NodeStatus;
import dev.baton.protocol.Role;
import dev.baton.protocol.TransferState;
import dev.baton.router.nodes.Breakers;
import dev.baton.routing.Routing;
import dev.baton.routing.cluster.Cluster;
import dev.baton.routing.cluster.Member;
import dev.baton.routing.cluster.Node;
import dev.baton.routing.cluster.RefusedPair;
import java.net.URI;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The bodies of {@code /admin}'s answers. */
record Views(Routing routing, Breakers breakers) {
  private static final BlockCounts NO_BLOCKS = new BlockCounts(0, 0, 0, 0, 0);

  record ClusterView(
      List<NodeView> nodes, List<LinkStatus> links, List<RefusedPair> refusedPairs, int queued) {}

  /** A node that is down keeps its last identity and totals, and shows no load. */
  record NodeView(
      @Nullable String id,
      Role role,
      String host,
      URI url,
      @Nullable Long pid,
      @Nullable String device,
      String state,
      @Nullable String problem,
      boolean stalled,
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
    Cluster cluster = routing.cluster();
    return new ClusterView(
        cluster.members().stream().map(this::node).toList(),
        cluster.links(),
        cluster.refusedPairs(),
        routing.queued());
  }

  NodeView node(Member member) {
    Optional<NodeStatus> last = Optional.ofNullable(member.status());
    Optional<NodeStatus> live = member.ready().map(Node::status);
    return new NodeView(
        member.id(),
        member.role(),
        member.url().getHost(),
        member.url(),
        last.map(NodeStatus::pid).orElse(null),
        last.map(NodeStatus::device).orElse(null),
        member.state().toString(),
        member.problem(),
        live.isPresent() && routing.isStalled(member.url()),
        member.ready().map(node -> breakers.state(node.peer())).orElse(null),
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
