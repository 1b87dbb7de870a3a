package dev.baton.bench.sim;

import dev.baton.bench.sim.node.World;
import dev.baton.protocol.Role;
import dev.baton.protocol.role.RoleStatus;
import dev.baton.protocol.role.RoleStatus.Source;
import dev.baton.routing.roles.RoleChange;
import java.util.stream.Stream;

/** Counts the changes of role that routers see, and holds the cluster to its layout in the calm. */
final class RoleAudit {

  private final World world;
  private final Journal journal;
  private final Cues cues;

  RoleAudit(World world, Journal journal, Cues cues) {
    this.world = world;
    this.journal = journal;
    this.cues = cues;
  }

  void saw(RoleChange change) {
    journal.note(change.node(), change);
    if (change.from() != change.to()) {
      journal.count(kind(change), change.node());
      cues.give(Cues.Cue.ROLE_CHANGE, change.node());
    }
  }

  /** The sum of the nodes' epochs. */
  long changes() {
    return roles().mapToLong(RoleStatus::epoch).sum();
  }

  boolean has(Role role) {
    return roles().anyMatch(status -> status.role() == role);
  }

  void checkSettled(long changesBefore) {
    if (changes() != changesBefore || !has(Role.DECODE)) {
      journal.violated(Violation.Promise.ROLES_SETTLE, roles().toList().toString());
    }
  }

  private Stream<RoleStatus> roles() {
    return world.nodes().stream().map(node -> node.service().status().roleStatus());
  }

  private static Sighting kind(RoleChange change) {
    if (change.source() == Source.OPERATOR) {
      return Sighting.ROLE_SET_BY_OPERATOR;
    }
    if (change.to() == Role.PREFILL) {
      return Sighting.TURNED_TO_PREFILL;
    }
    return change.reason().equals(RandomLayouts.REASON)
        ? Sighting.TURNED_TO_DECODE
        : Sighting.TAKEOVER;
  }
}
