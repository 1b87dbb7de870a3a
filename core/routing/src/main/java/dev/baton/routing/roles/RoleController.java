package dev.baton.routing.roles;

import dev.baton.protocol.Fingerprint;
import dev.baton.protocol.NodeStatus;
import dev.baton.protocol.Role;
import dev.baton.protocol.role.RoleOrder;
import dev.baton.protocol.role.RoleStatus;
import dev.baton.routing.cluster.Member;
import dev.baton.routing.cluster.Node;
import dev.baton.routing.load.Roster;
import dev.baton.routing.load.Worker;
import dev.baton.routing.placement.Disaggregation;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/** Decides which role orders a router sends, cohort by cohort. The router's lock guards it. */
public final class RoleController {

  /** As often as a busy node reports. News of a state or a role is acted on at the next tick. */
  private static final Duration REVIEW = Duration.ofMillis(250);

  private final Roster roster;
  private final Disaggregation policy;

  /** Bounded by the fingerprints in the roster. */
  private final Map<Fingerprint, Steering> steerings = new HashMap<>();

  private long reviewedNanos;
  private boolean news = true;

  public RoleController(Roster roster, Disaggregation policy) {
    this.roster = roster;
    this.policy = policy;
  }

  /**
   * Takes in what has become of a member.
   *
   * @return the change of role that this shows
   */
  public Optional<RoleChange> follow(Member before, Member after, long nowNanos) {
    NodeStatus was = before.status();
    NodeStatus is = after.status();
    news |= before.state() != after.state();
    if (was == null
        || is == null
        || !was.id().equals(is.id())
        || was.roleStatus().epoch() == is.roleStatus().epoch()) {
      return Optional.empty();
    }
    RoleStatus role = is.roleStatus();
    RoleChange change =
        new RoleChange(
            is.id(),
            after.url(),
            was.role(),
            role.role(),
            role.source(),
            role.reason(),
            role.since());
    news = true;
    Steering steering = steerings.get(is.fingerprint());
    if (steering != null) {
      steering.changed(change, nowNanos);
    }
    return Optional.of(change);
  }

  public void answered(RoleOrder order) {
    news = true;
    if (order instanceof RoleOrder.Change) {
      steerings.values().forEach(steering -> steering.answered(order.nodeId()));
    }
  }

  /**
   * The orders to send now.
   *
   * @param heardAll false while a node's first answer is awaited. No role changes then: a new
   *     router that happens to hear a prefill node first would take it for the last node
   */
  public List<Directive> review(Steerer self, BooleanSupplier heardAll, long nowNanos) {
    if (!news && nowNanos - reviewedNanos < REVIEW.toNanos()) {
      return List.of();
    }
    news = false;
    reviewedNanos = nowNanos;
    Map<Fingerprint, Cohort> cohorts = Cohort.in(roster);
    steerings.keySet().retainAll(cohorts.keySet());
    List<Directive> orders = new ArrayList<>();
    cohorts.forEach((fingerprint, cohort) ->
        orders.addAll(
            steerings
                .computeIfAbsent(fingerprint, _ -> new Steering(policy, nowNanos))
                .review(cohort, self, heardAll.getAsBoolean(), nowNanos)));
    return orders;
  }

  /** Whether a role that requests need is missing, and a node is about to take it. */
  public boolean isFillingRole() {
    boolean awaitsReturn =
        policy == Disaggregation.ALWAYS
            && roster.all().stream().anyMatch(RoleController::mayReturn);
    return Cohort.in(roster).values().stream()
        .anyMatch(cohort ->
            awaitsReturn || cohort.successor().isPresent() || cohort.lacksPrefill(policy));
  }

  /** Its stall may have cost the cluster a role, and within seconds it is back or down. */
  private static boolean mayReturn(Worker worker) {
    return worker.state() == Member.State.READY && worker.health().isStalled();
  }

  /** Why an operator may not give the node this role. A pinned node has its own answer. */
  public Optional<String> objection(Node node, Role role) {
    NodeStatus status = node.status();
    if (status.role() == role || !status.roleStatus().isFlexible()) {
      return Optional.empty();
    }
    if (role == Role.PREFILL && policy == Disaggregation.NEVER) {
      return Optional.of("--disaggregate is never, so a prefill node would get no work");
    }
    Cohort others = Cohort.of(roster, status.fingerprint()).without(node);
    if (role == Role.PREFILL && others.count(Role.DECODE) == 0) {
      return Optional.of("no other decode node takes work; give one that role first");
    }
    boolean prefillRemains =
        others.count(Role.PREFILL) > 0 || !others.candidatesFor(Role.PREFILL).isEmpty();
    return role == Role.DECODE && policy == Disaggregation.ALWAYS && !prefillRemains
        ? Optional.of("--disaggregate always needs a prefill node; give another that role first")
        : Optional.empty();
  }
}
