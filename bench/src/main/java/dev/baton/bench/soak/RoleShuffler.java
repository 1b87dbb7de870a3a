package dev.baton.bench.soak;

import dev.baton.bench.Report;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import tools.jackson.databind.JsonNode;

/**
 * An operator who changes roles at random through either router, whatever faults are under way. One
 * thread at a time uses it.
 */
final class RoleShuffler {
  private static final Duration LONGEST_REST = Duration.ofSeconds(3);
  private static final int GIVEN_BACK_ONE_IN = 4;

  private final Fleet fleet;
  private final Random random;
  private final Consumer<String> log;
  private int changes;
  private int refusals;

  RoleShuffler(Fleet fleet, Random seeds, Consumer<String> log) {
    this.fleet = fleet;
    this.random = new Random(seeds.nextLong());
    this.log = log;
  }

  void shuffleUntilInterrupted() {
    try {
      while (true) {
        Thread.sleep(random.nextLong(LONGEST_REST.toMillis()));
        order(fleet.operator(any(List.of(fleet.router, fleet.secondRouter))), any(fleet.flexible));
      }
    } catch (InterruptedException _) {
      // The faults are over.
    }
  }

  Report.Row row() {
    return new Report.Row(
        "changes of role by an operator", changes, "", refusals + " more were refused");
  }

  /** A node that is down refuses, and so does the last one of a role that is needed. */
  private void order(Operator operator, Child node) throws InterruptedException {
    JsonNode cluster = operator.cluster();
    String other =
        Operator.entry(cluster, node).path("role").asString("").equals("prefill")
            ? "decode"
            : "prefill";
    String role = random.nextInt(GIVEN_BACK_ONE_IN) == 0 ? "auto" : other;
    try {
      operator.setRole(Operator.id(cluster, node), role);
      changes += role.equals(other) ? 1 : 0;
      log.accept("Role %s for %s".formatted(role, node.name()));
    } catch (IOException refused) {
      refusals++;
    }
  }

  private Child any(List<Child> children) {
    return children.get(random.nextInt(children.size()));
  }
}
