package dev.baton.routing.roles;

import dev.baton.protocol.Role;
import dev.baton.protocol.role.RoleOrder;
import dev.baton.protocol.role.RoleStatus.Source;
import dev.baton.routing.cluster.Node;
import dev.baton.routing.layout.Layout;
import dev.baton.routing.placement.Disaggregation;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** What one router orders in one cohort, and what it must remember for that. */
final class Steering {

  /** Two renewals can be lost before the lease ends. */
  private static final Duration RENEWAL = RoleOrder.Steer.TERM.dividedBy(3);

  /** Orders that are not answered by then are decided afresh. */
  private static final Duration ANSWER_WAIT = Duration.ofSeconds(1);

  private final Disaggregation policy;
  private final Set<String> unanswered = new HashSet<>();

  private final Backoff backoff = new Backoff();

  private List<String> members = List.of();
  private long changedNanos;
  private long orderedNanos;
  private long nextClaimNanos;
  private boolean steers;

  Steering(Disaggregation policy, long nowNanos) {
    this.policy = policy;
    changedNanos = nowNanos;
    nextClaimNanos = nowNanos;
  }

  void changed(RoleChange change, long nowNanos) {
    changedNanos = nowNanos;
    boolean toDecode =
        change.source() == Source.CLUSTER
            && change.from() == Role.PREFILL
            && change.to() == Role.DECODE;
    if (steers && toDecode && !unanswered.contains(change.node())) {
      backoff.overruled(nowNanos);
    }
  }

  void answered(String nodeId) {
    unanswered.remove(nodeId);
  }

  List<Directive> review(Cohort cohort, Steerer self, boolean heardAll, long nowNanos) {
    noteMembers(cohort.ids(), nowNanos);
    Node keeper = cohort.leaseKeeper().orElse(null);
    String holder = keeper == null ? null : keeper.status().roleStatus().steeredBy();
    steers = self.id().equals(holder);
    List<Directive> orders = new ArrayList<>();
    if (heardAll && (unanswered.isEmpty() || nowNanos - orderedNanos >= ANSWER_WAIT.toNanos())) {
      orders.addAll(changes(cohort, self.rule(), nowNanos));
      unanswered.clear();
      orders.forEach(directive -> unanswered.add(directive.node().id()));
      orderedNanos = nowNanos;
    }
    boolean needsPrefill = policy == Disaggregation.ALWAYS;
    if (keeper != null
        && (steers || holder == null || needsPrefill)
        && nowNanos - nextClaimNanos >= 0) {
      nextClaimNanos = nowNanos + RENEWAL.toNanos();
      orders.add(
          new Directive(keeper.peer(), new RoleOrder.Steer(keeper.id(), self.id(), needsPrefill)));
    }
    return orders;
  }

  private void noteMembers(List<String> ids, long nowNanos) {
    if (!ids.equals(members)) {
      if (!members.containsAll(ids)) {
        changedNanos = nowNanos;
      }
      members = ids;
      backoff.reset();
    }
  }

  /** A takeover needs no lease: its holder may be what has died. */
  private List<Directive> changes(Cohort cohort, LayoutRule rule, long nowNanos) {
    Optional<Node> successor = cohort.successor();
    if (successor.isPresent()) {
      return List.of(
          Directive.change(
              successor.get(), Role.DECODE, Source.CLUSTER, "no other decode node takes work"));
    }
    Layout layout = steers ? wanted(cohort, rule, nowNanos).orElse(null) : null;
    if (layout == null) {
      return List.of();
    }
    int more = layout.prefills() - cohort.count(Role.PREFILL);
    if (more > 0 && backoff.holds(cohort.lacksPrefill(policy), nowNanos)) {
      return List.of();
    }
    Role role = more > 0 ? Role.PREFILL : Role.DECODE;
    return cohort.candidatesFor(role).stream()
        .limit(Math.abs(more))
        .map(node -> Directive.change(node, role, Source.CLUSTER, layout.reason()))
        .toList();
  }

  private Optional<Layout> wanted(Cohort cohort, LayoutRule rule, long nowNanos) {
    int prefills = cohort.count(Role.PREFILL);
    int min = cohort.minPrefills(policy);
    int max = cohort.maxPrefills(policy);
    if (cohort.lacksPrefill(policy)) {
      return Optional.of(new Layout(min, "--disaggregate always needs a prefill node"));
    }
    if (prefills > max) {
      String reason =
          policy == Disaggregation.NEVER
              ? "--disaggregate is never"
              : "nodes that share a device or cores gain nothing from a split";
      return Optional.of(new Layout(max, reason));
    }
    return min == max
        ? Optional.empty()
        : rule.choose(cohort.statuses(), min, max, Duration.ofNanos(nowNanos - changedNanos));
  }
}
