package dev.baton.routing.roles;

import dev.baton.protocol.Fingerprint;
import dev.baton.protocol.NodeStatus;
import dev.baton.protocol.Role;
import dev.baton.protocol.role.RoleStatus.Source;
import dev.baton.routing.cluster.Member;
import dev.baton.routing.cluster.Node;
import dev.baton.routing.load.Roster;
import dev.baton.routing.load.Worker;
import dev.baton.routing.placement.Disaggregation;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The nodes of one fingerprint that take work now. KV cannot cross between cohorts, so each has a
 * layout of its own. Every choice depends only on the nodes' reports, so routers choose alike.
 */
final class Cohort {

  private final List<Node> nodes;

  private Cohort(List<Node> nodes) {
    this.nodes = nodes;
  }

  /** Those with a flexible node. */
  static Map<Fingerprint, Cohort> in(Roster roster) {
    Map<Fingerprint, Cohort> cohorts = new LinkedHashMap<>();
    for (Worker worker : roster.all()) {
      if (worker.isFlexible() && serves(worker)) {
        cohorts.computeIfAbsent(worker.fingerprint(), fingerprint -> of(roster, fingerprint));
      }
    }
    return cohorts;
  }

  static Cohort of(Roster roster, Fingerprint fingerprint) {
    return new Cohort(
        roster.all().stream()
            .filter(worker -> serves(worker) && worker.fingerprint().equals(fingerprint))
            .map(Worker::node)
            .sorted(Comparator.comparing(Node::id))
            .toList());
  }

  Cohort without(Node absent) {
    return new Cohort(nodes.stream().filter(node -> !node.id().equals(absent.id())).toList());
  }

  List<String> ids() {
    return nodes.stream().map(Node::id).toList();
  }

  List<NodeStatus> statuses() {
    return nodes.stream().map(Node::status).toList();
  }

  int count(Role role) {
    return (int) having(role).count();
  }

  /** The node that keeps the steering lease. Empty if there is nothing to steer. */
  Optional<Node> leaseKeeper() {
    return nodes.size() > 1 && nodes.stream().anyMatch(Cohort::isLeftToCluster)
        ? nodes.stream().filter(Cohort::isFlexible).findFirst()
        : Optional.empty();
  }

  /**
   * The node that must turn to decode, because no other decodes. An operator's is the last resort.
   */
  Optional<Node> successor() {
    return count(Role.DECODE) > 0
        ? Optional.empty()
        : nodes.stream()
            .filter(Cohort::isFlexible)
            .min(Comparator.comparing(node -> !isLeftToCluster(node)));
  }

  /** Whether the router needs a prefill node, has none, and could have one. */
  boolean lacksPrefill(Disaggregation policy) {
    return count(Role.PREFILL) < minPrefills(policy);
  }

  int minPrefills(Disaggregation policy) {
    return policy == Disaggregation.ALWAYS
        ? Math.max(fixedPrefills(), Math.min(1, possiblePrefills()))
        : fixedPrefills();
  }

  int maxPrefills(Disaggregation policy) {
    long useful =
        policy == Disaggregation.NEVER
            ? 0
            : nodes.stream().filter(node -> isLeftToCluster(node) && gainsAsPrefill(node)).count();
    return Math.max(
        minPrefills(policy), Math.min(possiblePrefills(), fixedPrefills() + (int) useful));
  }

  /** The cluster's nodes that could turn to this role, with the cheapest change first. */
  List<Node> candidatesFor(Role role) {
    boolean toPrefill = role == Role.PREFILL;
    return nodes.stream()
        .filter(node -> isLeftToCluster(node) && node.status().role() != role)
        .sorted(
            Comparator.comparing((Node node) -> gainsAsPrefill(node) != toPrefill)
                .thenComparingInt(node -> node.status().running() + node.status().waiting()))
        .toList();
  }

  private int fixedPrefills() {
    return (int) having(Role.PREFILL).filter(node -> !isLeftToCluster(node)).count();
  }

  private int possiblePrefills() {
    long fixedDecodes = having(Role.DECODE).filter(node -> !isLeftToCluster(node)).count();
    return nodes.size() - (int) Math.max(1, fixedDecodes);
  }

  /** A link that breaks later is no reason to turn back, since it is usually mended in seconds. */
  private boolean gainsAsPrefill(Node node) {
    String hardware = node.status().hardware();
    List<Node> others = without(node).nodes;
    boolean shares =
        hardware != null
            && others.stream().anyMatch(other -> hardware.equals(other.status().hardware()));
    return !shares
        && (node.status().role() == Role.PREFILL
            || others.stream()
                .anyMatch(
                    other -> other.status().role() == Role.DECODE && !other.failsToReach(node)));
  }

  private Stream<Node> having(Role role) {
    return nodes.stream().filter(node -> node.status().role() == role);
  }

  private static boolean serves(Worker worker) {
    return worker.state() == Member.State.READY && !worker.health().isStalled();
  }

  private static boolean isFlexible(Node node) {
    return node.status().roleStatus().isFlexible();
  }

  private static boolean isLeftToCluster(Node node) {
    return node.status().roleStatus().source() == Source.CLUSTER;
  }
}
