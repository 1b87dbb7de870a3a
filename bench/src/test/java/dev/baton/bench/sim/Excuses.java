package dev.baton.bench.sim;

import dev.baton.bench.sim.node.SimNode;
import dev.baton.bench.sim.node.World;
import dev.baton.bench.sim.router.Router;
import dev.baton.handoff.service.Exit;
import dev.baton.protocol.NodeState;
import dev.baton.protocol.Role;
import dev.baton.routing.cluster.Node;
import dev.baton.routing.placement.Assignment;
import dev.baton.routing.placement.Disaggregation;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Says which failures and refusals the run's mishaps explain. All others are violations. */
record Excuses(Scenario scenario, World world, Journal journal) {
  /** These take a node out of use, and must not fail the work that it has. */
  private static final Set<Mishap> GENTLE = EnumSet.of(Mishap.DRAIN, Mishap.CORDON);

  boolean forFailureOf(Assignment nodes) {
    return ids(nodes).stream()
        .anyMatch(id -> hasLeft(world.boot(id)) || !GENTLE.containsAll(journal.harmsTo(id)));
  }

  /** Whether more than poison has befallen the nodes, so that the blame for it may not arrive. */
  boolean forLosingBlame(Assignment nodes) {
    return ids(nodes).stream()
        .anyMatch(id -> !EnumSet.of(Mishap.POISON).containsAll(journal.harmsTo(id)));
  }

  /** A request that is no poison must have been in a pass that hung for another reason. */
  boolean forBlaming(Assignment nodes) {
    return ids(nodes).stream().anyMatch(id -> journal.harmsTo(id).contains(Mishap.HUNG_PASS));
  }

  /** Whether a router may have known of no nodes that could serve a new request. */
  boolean forOutage(Router router) {
    boolean needsPrefill = scenario.routing().disaggregation() == Disaggregation.ALWAYS;
    return router.age().compareTo(Scenario.WARM_UP) < 0
        || isTroubled(Role.DECODE)
        || (needsPrefill && isTroubled(Role.PREFILL) && mayLackFlexiblePrefill());
  }

  /** Whether the node had reason to exit with a failure. */
  boolean forFailing(SimNode node) {
    Set<Mishap> harms = journal.harmsTo(node.id());
    return harms.contains(Mishap.POISON)
        || harms.contains(Mishap.HUNG_PASS)
        || isDrainedInHaste(node);
  }

  boolean forGivingUp(int faultsInARow) {
    return faultsInARow >= scenario.routing().maxAttempts();
  }

  boolean forBusy(Router router, Duration waited) {
    return router.routing().queued() >= scenario.routing().maxQueued()
        || waited.compareTo(scenario.routing().queueWait()) >= 0;
  }

  static List<String> ids(Assignment nodes) {
    return Stream.concat(Stream.of(nodes.decode()), nodes.prefill().stream())
        .map(Node::id)
        .toList();
  }

  /** An order can cross a node's exit, and only a hasty drain may reach its deadline. */
  private boolean hasLeft(SimNode node) {
    return node.service().state() == NodeState.FAULTY
        ? isDrainedInHaste(node)
        : node.host().isDead() && node.service().exit().getNow(null) == Exit.DRAINED;
  }

  private boolean isDrainedInHaste(SimNode node) {
    return journal.harmsTo(node.id()).contains(Mishap.DRAIN)
        && scenario.limits().drain().equals(Scenario.HASTY_DRAIN);
  }

  /** It takes a sound flexible node that no operator holds, and another sound node to decode. */
  private boolean mayLackFlexiblePrefill() {
    return scenario.fleet().flexible() == 0
        || journal.counts.containsKey(Mishap.ROLE_ORDER)
        || world.nodes().stream()
            .anyMatch(node -> !journal.harmsTo(node.slot().toString()).isEmpty());
  }

  /** A slot's first boot bears its name, and is replaced only after some harm. */
  private boolean isTroubled(Role role) {
    return world.nodes().stream()
        .map(SimNode::slot)
        .filter(slot -> slot.role() == role)
        .noneMatch(slot -> journal.harmsTo(slot.toString()).isEmpty());
  }
}
