package dev.baton.handoff;

import static dev.baton.handoff.Pair.generation;
import static dev.baton.handoff.Pair.prompt;
import static dev.baton.handoff.Pair.reference;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.handoff.Pair.Answer;
import dev.baton.protocol.Failure;
import dev.baton.protocol.Generation;
import dev.baton.protocol.GenerationEvent;
import java.time.Duration;
import java.util.Arrays;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** When a hand-off's first token leaves the decode node. */
class FirstTokenTest {
  private static final Generation REQUEST = generation(prompt(1, 40), 5);
  private static final Duration MAX_WAIT = Duration.ofSeconds(1);

  @AutoClose private final Pair pair = new Pair();

  @Test
  void itLeavesAsThePassThatMakesTheSecondBegins() {
    Answer answer = committed();
    runMailbox();
    assertThat(answer.tokens()).isEmpty();
    pair.decode.duringPass =
        () -> {
          runMailbox();
          assertThat(answer.tokens()).hasSize(1);
        };

    pair.decode.engine.work();
    runMailbox();

    assertThat(answer.tokens()).isEqualTo(reference(REQUEST).subList(0, 2));
  }

  @Test
  void itWaitsOnlySoLongForAnEngineThatHangs() {
    Answer answer = committed();

    pair.stall(MAX_WAIT);
    assertThat(answer.tokens()).isEmpty();
    pair.stall(Duration.ofNanos(1));
    assertThat(answer.tokens()).hasSize(1);

    pair.settle();
    assertThat(answer.tokens()).isEqualTo(reference(REQUEST));
  }

  @Test
  void itWaitsOnlySoLongForReadsThatHang() {
    Answer answer = withReadsHeld(REQUEST);
    assertThat(answer.tokens()).isEmpty();

    pair.pass(Pair.LIMITS.leaseTerm().multipliedBy(2));
    assertThat(answer.tokens()).hasSize(1);

    pair.transfer.held = false;
    pair.settle();
    assertThat(answer.tokens()).isEqualTo(reference(REQUEST));
  }

  @Test
  void itPrecedesAFailure() {
    Answer answer = committed();

    pair.borrowing.stop("it is killed");

    assertThat(answer.tokens()).isEqualTo(reference(REQUEST).subList(0, 1));
    assertThat(answer.failure().cause()).isEqualTo(Failure.NODE);
  }

  @Test
  void itPrecedesAYield() {
    Answer answer = committed();

    pair.puller.requestYield(REQUEST.attempt());
    pair.settle();

    assertThat(answer.tokens()).isEqualTo(reference(REQUEST).subList(0, 1));
    assertThat(answer.events.getLast()).isEqualTo(new GenerationEvent.Yielded());
  }

  @Test
  void itDoesNotWaitIfItEndsTheAnswer() {
    assertThat(withReadsHeld(generation(REQUEST.tokens(), 1)).tokens()).hasSize(1);
  }

  @Test
  void itDoesNotWaitIfTheAnswerHasBegun() {
    Generation rest = REQUEST.resume(REQUEST.attempt(), Arrays.copyOf(REQUEST.tokens(), 41));

    assertThat(withReadsHeld(rest).tokens()).hasSize(1);
  }

  private Answer withReadsHeld(Generation generation) {
    pair.transfer.held = true;
    return pair.run(generation);
  }

  /** Stops before the decode node's engine has heard of the commit. */
  private Answer committed() {
    Answer answer = pair.submit(REQUEST);
    while (answer.events.stream().noneMatch(GenerationEvent.Transferred.class::isInstance)) {
      assertThat(pair.step()).isTrue();
    }
    return answer;
  }

  private void runMailbox() {
    while (!pair.decode.mailbox.isEmpty()) {
      pair.decode.mailbox.remove().run();
    }
  }
}
