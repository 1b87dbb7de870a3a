package dev.baton.routing.placement;

import dev.baton.protocol.LinkStatus;
import dev.baton.protocol.Role;
import dev.baton.routing.cluster.Cluster;
import dev.baton.routing.cluster.Node;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Places attempts on the ready nodes of a cluster. Thread-safe. */
public final class Placer {
  /** Each attempt holds a connection. A node's own queue is full long before this. */
  public static final int MAX_ATTEMPTS_PER_NODE = 4096;

  private final Cluster cluster;
  private final Disaggregation policy;
  private final boolean hasPrefillNodes;
  private final Loads loads = new Loads();

  public Placer(Cluster cluster, Disaggregation policy) {
    this.cluster = cluster;
    this.policy = policy;
    this.hasPrefillNodes = cluster.members().stream().anyMatch(m -> m.role() == Role.PREFILL);
  }

  public synchronized Placement place(Demand demand) {
    boolean remote = policy.wantsRemote(demand.tokens());
    List<Node> prefills = remote ? usable(Role.PREFILL, demand) : List.of();
    List<Node> decodes = usable(Role.DECODE, demand);
    Optional<String> obstacle = obstacle(prefills, decodes, demand);
    if (obstacle.isPresent()) {
      return new Placement.Unavailable(obstacle.get());
    }

    List<Node> paired = filter(decodes, decode -> !partners(decode, prefills).isEmpty());
    List<Node> open = filter(paired, decode -> hasRoom(decode, demand));
    if (open.isEmpty() && !mustBeRemote(demand)) {
      open = filter(decodes, decode -> hasRoom(decode, demand));
    }
    if (open.isEmpty()) {
      return new Placement.Busy();
    }

    Loads.Claim decode = loads.claimLeast(open);
    List<Node> partners = partners(decode.node(), prefills);
    return partners.isEmpty()
        ? new Assignment(decode, null, remote && hasPrefillNodes)
        : new Assignment(decode, loads.claimLeast(partners), false);
  }

  /** At the site while its nodes are usable and have room, and otherwise as any other attempt. */
  public synchronized Placement place(Demand demand, Site site) {
    List<Node> decode =
        filter(
            usable(Role.DECODE, demand), n -> n.id().equals(site.decodeId()) && hasRoom(n, demand));
    if (decode.isEmpty()) {
      return place(demand);
    }
    if (site.prefillId() == null) {
      return new Assignment(loads.claimLeast(decode), null, false);
    }
    List<Node> named = filter(usable(Role.PREFILL, demand), n -> n.id().equals(site.prefillId()));
    List<Node> prefill = partners(decode.getFirst(), named);
    return prefill.isEmpty()
        ? place(demand)
        : new Assignment(loads.claimLeast(decode), loads.claimLeast(prefill), false);
  }

  /** Why no new request can be served, however little load there is. Empty if one can. */
  public Optional<String> obstacle() {
    return obstacle(cluster.ready(Role.PREFILL), cluster.ready(Role.DECODE), Demand.fresh(1));
  }

  private Optional<String> obstacle(List<Node> prefills, List<Node> decodes, Demand demand) {
    if (decodes.isEmpty()) {
      return Optional.of("no decode node is available");
    }
    if (!mustBeRemote(demand) || decodes.stream().anyMatch(d -> !partners(d, prefills).isEmpty())) {
      return Optional.empty();
    }
    if (prefills.isEmpty()) {
      return Optional.of("no prefill node is available, and --disaggregate is always");
    }
    return Optional.of(whyNoPair(prefills, decodes));
  }

  private static String whyNoPair(List<Node> prefills, List<Node> decodes) {
    for (Node decode : decodes) {
      List<Node> alike = alike(decode, prefills);
      if (!alike.isEmpty()) {
        return "no link from a prefill node is open: "
            + decode
                .linkFrom(alike.getFirst())
                .map(LinkStatus::fallbackReason)
                .orElse("the nodes are negotiating");
      }
    }
    return "the prefill and decode nodes differ in "
        + String.join(", ", prefills.getFirst().differences(decodes.getFirst()));
  }

  /** The smallest limit among the nodes in use, so that a request can resume on any of them. */
  public OptionalInt contextLimit() {
    List<Node> decodes = cluster.ready(Role.DECODE);
    List<Node> prefills = policy == Disaggregation.NEVER ? List.of() : cluster.ready(Role.PREFILL);
    return decodes.stream()
        .flatMap(decode -> Stream.concat(Stream.of(decode), alike(decode, prefills).stream()))
        .mapToInt(node -> node.status().maxModelLength())
        .min();
  }

  /** Once a node has failed a request, finishing it matters more than where its prompt runs. */
  private boolean mustBeRemote(Demand demand) {
    return policy == Disaggregation.ALWAYS && demand.failed().isEmpty();
  }

  private List<Node> usable(Role role, Demand demand) {
    return filter(
        cluster.ready(role),
        node ->
            !demand.failed().contains(node.id())
                && demand.isContinuedBy(node.status().fingerprint()));
  }

  private boolean hasRoom(Node decode, Demand demand) {
    return !demand.busy().contains(decode.id()) && loads.attempts(decode) < MAX_ATTEMPTS_PER_NODE;
  }

  private static List<Node> partners(Node decode, List<Node> prefills) {
    return filter(prefills, decode::canPullFrom);
  }

  private static List<Node> alike(Node decode, List<Node> prefills) {
    return filter(prefills, prefill -> prefill.differences(decode).isEmpty());
  }

  private static List<Node> filter(List<Node> nodes, Predicate<Node> test) {
    return nodes.stream().filter(test).toList();
  }
}
