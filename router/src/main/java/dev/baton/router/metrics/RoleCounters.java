package dev.baton.router.metrics;

import dev.baton.protocol.Role;
import dev.baton.protocol.role.RoleStatus.Source;
import dev.baton.routing.Roles;
import io.micrometer.core.instrument.Counter;
import java.util.List;

/** Counts the changes of role that this router sees in one pool. */
record RoleCounters(Instruments meters) {
  void follow(Roles roles) {
    for (Role role : Role.values()) {
      List.of(Source.CLUSTER, Source.OPERATOR).forEach(source -> changes(role, source));
    }
    roles.onChange(change -> {
      if (change.from() != change.to()) {
        changes(change.to(), change.source()).increment();
      }
    });
  }

  private Counter changes(Role to, Source source) {
    return meters.counter(
        "baton.role.changes",
        "Changes of a node's role that this router has seen",
        "to",
        to.toString(),
        "set_by",
        source.toString());
  }
}
