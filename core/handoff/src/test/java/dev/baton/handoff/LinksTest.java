package dev.baton.handoff;

import static dev.baton.handoff.Pair.generation;
import static dev.baton.handoff.Pair.prompt;
import static dev.baton.handoff.Pair.reference;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.handoff.Pair.Answer;
import dev.baton.protocol.Generation;
import dev.baton.protocol.HandoffTail;
import dev.baton.protocol.LinkStatus;
import dev.baton.protocol.LinkStatus.RejectedPath;
import dev.baton.protocol.LinkStatus.State;
import dev.baton.protocol.Peer;
import dev.baton.transfer.Fault;
import dev.baton.transfer.Rejection;
import dev.baton.transfer.TransferException;
import dev.baton.transfer.TransferPath;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** How a decode node opens, reports and loses its links. */
class LinksTest {
  private static final Generation A = generation(prompt(1, 100), 5);
  private final TransferException noPath =
      new TransferException(List.of(new Rejection(TransferPath.MAPPED, Fault.UCX_SETTING, "off")));

  @AutoClose private final Pair pair = new Pair();

  @Test
  void aLinkIsOpenedOnceAndBeforeAnyRequest() {
    meet(Pair.PREFILL);
    meet(Pair.PREFILL);
    assertThat(link().state()).isEqualTo(State.OPEN);

    assertThat(pair.run(A).tokens()).isEqualTo(reference(A));
    assertThat(pair.transfer.connects).isEqualTo(1);
  }

  @Test
  void aLinkThatCannotOpenSaysWhyAndIsTriedEverMoreRarely() {
    pair.transfer.refusal = noPath;
    meet(Pair.PREFILL);

    assertThat(link().state()).isEqualTo(State.FAILED);
    assertThat(link().path()).isNull();
    assertThat(link().rejections())
        .containsExactly(new RejectedPath("mapped", "ucx_setting", "off"));
    assertThat(pair.run(A).failure().message()).contains("mapped: off");
    pair.pass(Duration.ofSeconds(1 + 2 + 4 + 8));
    assertThat(pair.transfer.connects).isEqualTo(5);

    pair.transfer.refusal = null;
    pair.pass(Duration.ofSeconds(16));
    assertThat(pair.run(A).tokens()).isEqualTo(reference(A));
  }

  @Test
  void theEndOfALinkFailsALoanThatHasNoReadInFlightAtOnce() {
    pair.prefill.frozen = true;
    Answer answer = pair.run(A);

    pair.transfer.end(Fault.PEER_FROZEN, "it is silent");
    pair.settle();

    assertThat(answer.failure().message()).contains("it is silent");
    assertThat(link().fallbackReason()).isEqualTo("it is silent");
    assertThat(pair.decode.engine.stats().blocks().held()).isZero();
  }

  @Test
  void aBootThatHasBeenReplacedOrStaysOutOfReachIsForgotten() {
    pair.transfer.refusal = noPath;
    meet(new Peer("old", Pair.PREFILL.url()));
    meet(Pair.PREFILL);

    pair.pass(Duration.ofSeconds(1));
    assertThat(pair.puller.links()).extracting(LinkStatus::from).containsExactly("p");
    pair.pass(Duration.ofMinutes(11));
    assertThat(pair.puller.links()).isEmpty();
  }

  @Test
  void theTailRunsFromTheLastPassToTheCommit() {
    pair.prefill.frozen = true;
    pair.transfer.held = true;
    pair.run(A);
    pair.pass(Duration.ofSeconds(5));
    pair.prefill.frozen = false;
    pair.settle();
    pair.pass(Duration.ofSeconds(2));
    pair.transfer.held = false;
    pair.settle();

    assertThat(link().handoffTail()).isEqualTo(new HandoffTail(2, 1, 2));
  }

  private void meet(Peer prefill) {
    pair.puller.meet(List.of(prefill));
    pair.settle();
  }

  private LinkStatus link() {
    return pair.puller.links().getFirst();
  }
}
