package dev.baton.handoff;

import static dev.baton.handoff.Pair.generation;
import static dev.baton.handoff.Pair.prompt;
import static dev.baton.handoff.Pair.reference;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.engine.Job;
import dev.baton.engine.Ticket;
import dev.baton.handoff.Pair.Answer;
import dev.baton.protocol.Failure;
import dev.baton.protocol.Generation;
import dev.baton.protocol.Role;
import dev.baton.protocol.role.RoleOrder;
import dev.baton.protocol.role.RoleStatus.Source;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** A node turns to prefill amid a hand-off, and no router finds room for its stream elsewhere. */
class TurnToPrefillTest {
  private static final Generation REQUEST = generation(prompt(1, 30), 8);

  @AutoClose private final Pair pair = new Pair();

  @Test
  void itKeepsNoBlocksForAPromptThatWaitsOnItsLender() {
    Generation whole = generation(prompt(2, (TestNode.POOL_BLOCKS - 1) * TestNode.BLOCK), 1);
    Ticket lendersOwnPull = pair.prefill.engine.submit(new Job.Receive(whole, _ -> {}, _ -> {}));
    pair.settle();
    Answer answer = pair.run(REQUEST);
    assertThat(pair.borrowing.status().blocks().held()).isPositive();

    turn();

    assertThat(answer.failure().cause()).isEqualTo(Failure.DRAINING);
    lendersOwnPull.release();
    pair.settle();
    pair.assertClean();
  }

  @Test
  void aHandOffThatHasBegunEndsInPlace() {
    pair.transfer.held = true;
    Answer answer = pair.run(REQUEST);

    turn();
    pair.transfer.held = false;
    pair.settle();

    assertThat(answer.tokens()).isEqualTo(reference(REQUEST));
  }

  private void turn() {
    RoleOrder order = new RoleOrder.Change("d", 0, Role.PREFILL, Source.CLUSTER, "why");
    assertThat(pair.borrowing.order(order).refusal()).isNull();
    pair.settle();
  }
}
