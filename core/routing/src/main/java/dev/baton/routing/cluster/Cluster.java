package dev.baton.routing.cluster;

import dev.baton.protocol.LinkStatus;
import dev.baton.protocol.ModelIdentity;
import dev.baton.protocol.NodeState;
import dev.baton.protocol.NodeStatus;
import dev.baton.protocol.Peer;
import dev.baton.protocol.Role;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** The state of every node that a router knows, to read. Thread-safe. */
public final class Cluster {
  /** A node on a saturated host can take seconds to answer, and being down aborts all its work. */
  public static final Duration SILENCE_LIMIT = Duration.ofSeconds(8);

  /**
   * Up to so many nodes open the links of every layout ahead of need. Links grow with the square of
   * the nodes, so in a larger cluster they are opened at the change.
   */
  public static final int MAX_MESH = 16;

  private final Membership membership;

  public Cluster(Membership membership) {
    this.membership = membership;
  }

  public Optional<Member> find(URI url) {
    return membership.find(url);
  }

  /** The member that is in use, if this one is a second address of the same boot. */
  public Optional<Member> twinOf(Member member) {
    return Optional.ofNullable(member.id())
        .filter(_ -> member.problem() != null)
        .flatMap(id -> membership.upAtOtherThan(member.url(), id));
  }

  /** The addresses to poll. */
  public List<Member> members() {
    return membership.members();
  }

  /** The nodes that take new work. */
  public List<Node> ready(Role role) {
    return nodes(member -> member.role() == role && member.state() == Member.State.READY);
  }

  /**
   * The lenders that the node at this address may pair with and has not met. A decode node meets
   * prefill nodes, and decode nodes that drain. Among at most {@link #MAX_MESH} nodes, a flexible
   * one counts as having both roles.
   */
  public List<Peer> strangersTo(URI url) {
    Member member = find(url).orElse(null);
    Node self = member == null ? null : member.ifUp().orElse(null);
    if (member == null || self == null || !mayHave(member, Role.DECODE, true)) {
      return List.of();
    }
    boolean mesh = nodes(_ -> true).stream().filter(self::pairsWith).count() <= MAX_MESH;
    if (!mayHave(member, Role.DECODE, mesh)) {
      return List.of();
    }
    Set<String> met =
        self.status().links().stream().map(LinkStatus::from).collect(Collectors.toSet());
    return nodes(other -> mayHave(other, Role.PREFILL, mesh) || hasStreamsToMove(other)).stream()
        .filter(lender ->
            !met.contains(lender.id()) && !lender.id().equals(self.id()) && self.pairsWith(lender))
        .map(Node::peer)
        .toList();
  }

  /** Whether the node is up, has no request, and is not about to get a link or to leave. */
  public boolean isAtRest(URI url) {
    return find(url)
            .flatMap(Member::ifUp)
            .map(Node::status)
            .filter(status -> status.state() != NodeState.DRAINING)
            .filter(status -> status.running() + status.waiting() == 0)
            .filter(status ->
                status.links().stream()
                    .noneMatch(link -> link.state() == LinkStatus.State.NEGOTIATING))
            .isPresent()
        && strangersTo(url).isEmpty();
  }

  /** Those between nodes that are up. */
  public List<LinkStatus> links() {
    List<Node> up = nodes(_ -> true);
    Set<String> ids = up.stream().map(Node::id).collect(Collectors.toSet());
    return up.stream()
        .flatMap(node -> node.status().links().stream())
        .filter(link -> ids.contains(link.from()))
        .toList();
  }

  /** The router's own, whose chat template and sampling defaults apply on every node. */
  public Optional<ModelIdentity> model() {
    return membership.model();
  }

  /** Of the nodes that are up. Empty for foreign workers. */
  public List<Revision> revisions() {
    return Revision.among(nodes(_ -> true));
  }

  public List<RefusedPair> refusedPairs() {
    List<RefusedPair> pairs = new ArrayList<>();
    List<Node> decodes = ready(Role.DECODE);
    for (Node prefill : ready(Role.PREFILL)) {
      for (Node decode : decodes) {
        if (!prefill.pairsWith(decode)) {
          pairs.add(new RefusedPair(prefill.id(), decode.id(), prefill.differences(decode)));
        }
      }
    }
    return pairs;
  }

  private static boolean mayHave(Member member, Role role, boolean afterChange) {
    return (member.role() == role || (afterChange && isFlexible(member)))
        && member.listed()
        && member.state() != Member.State.DRAINING;
  }

  private static boolean isFlexible(Member member) {
    return member.status() != null && member.status().roleStatus().isFlexible();
  }

  private static boolean hasStreamsToMove(Member member) {
    NodeStatus status = member.status();
    return (member.role() == Role.DECODE || isFlexible(member))
        && member.state() == Member.State.DRAINING
        && status != null
        && status.running() + status.waiting() > 0;
  }

  private List<Node> nodes(Predicate<Member> test) {
    return members().stream().filter(test).flatMap(member -> member.ifUp().stream()).toList();
  }
}
