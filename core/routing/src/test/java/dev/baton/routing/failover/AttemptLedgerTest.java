package dev.baton.routing.failover;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.protocol.AttemptId;
import dev.baton.protocol.DecodeOrder;
import dev.baton.protocol.Failure;
import dev.baton.protocol.FinishReason;
import dev.baton.protocol.Generation;
import dev.baton.protocol.GenerationEvent;
import dev.baton.protocol.GenerationEvent.Failed;
import dev.baton.protocol.GenerationEvent.Started;
import dev.baton.protocol.GenerationEvent.Token;
import dev.baton.protocol.Sampling;
import dev.baton.routing.Fleet;
import dev.baton.routing.placement.Assignment;
import dev.baton.routing.placement.Disaggregation;
import dev.baton.routing.placement.Placement;
import dev.baton.routing.placement.Placer;
import org.junit.jupiter.api.Test;

class AttemptLedgerTest {
  private static final Sampling SAMPLING = new Sampling(1, 0, 1, 42, 0);

  private final AttemptLedger ledger =
      new AttemptLedger(
          new Generation(new AttemptId("c", 0), new int[] {1, 2}, 3, new int[] {9}, SAMPLING, 5));
  private Placer placer = new Placer(Fleet.of("p1", "p2", "d1", "d2"), Disaggregation.ALWAYS);

  @Test
  void aRetryContinuesFromAllAcceptedTokensOnAnotherNodeWithTheSameSeed() {
    DecodeOrder first = begin();
    send(first, new Started(1));
    send(first, token(2, 7));
    send(first, new Failed(Failure.NODE, "gone"));

    DecodeOrder second = begin();
    send(second, new Started(2));
    assertThat(second.decodeId()).isNotEqualTo(first.decodeId());
    assertThat(second.generation())
        .usingRecursiveComparison()
        .isEqualTo(
            new Generation(
                new AttemptId("c", 1),
                new int[] {1, 2, 7},
                2,
                new int[] {9},
                SAMPLING,
                5,
                2,
                null,
                null,
                null));
    assertThat(ledger.cachedTokens()).isEqualTo(1);
  }

  @Test
  void onlyTheCurrentAttemptAndTheNextPositionAreAccepted() {
    DecodeOrder first = begin();
    send(first, new Failed(Failure.NODE, "gone"));
    assertThat(send(first, token(2, 7))).isInstanceOf(Verdict.Skipped.class);

    DecodeOrder second = begin();
    assertThat(send(first, token(2, 7))).isInstanceOf(Verdict.Skipped.class);
    assertThat(send(first, new Failed(Failure.NODE, "late"))).isInstanceOf(Verdict.Skipped.class);
    assertThat(send(second, token(2, 8))).isEqualTo(new Verdict.Accepted(token(2, 8)));
    assertThat(send(second, token(2, 8))).isInstanceOf(Verdict.Skipped.class);
    assertThat(send(second, token(4, 8))).isInstanceOf(Verdict.Broken.class);
  }

  @Test
  void theTokenThatReachesTheLimitIsTheLast() {
    DecodeOrder order = begin();
    send(order, token(2, 7));
    send(order, token(3, 7));
    assertThat(send(order, token(4, 7)))
        .isEqualTo(new Verdict.Accepted(new Token(4, 7, null, FinishReason.LENGTH)));
    assertThat(send(order, new Failed(Failure.NODE, "cut"))).isInstanceOf(Verdict.Skipped.class);
    assertThat(ledger.isFinished()).isTrue();
    assertThat(ledger.mayAttempt()).isFalse();
  }

  @Test
  void failedHandOffsTryEachPrefillNodeAndThenTheDecodeNodeAlone() {
    placer = new Placer(Fleet.of("p1", "p2", "d1"), Disaggregation.ALWAYS);
    for (String expected : new String[] {"p1", "p2"}) {
      DecodeOrder order = begin();
      assertThat(order.prefill().id()).isEqualTo(expected);
      send(order, new Failed(Failure.HANDOFF, "cut"));
    }
    assertThat(begin().prefill()).isNull();
  }

  @Test
  void busyNodesLeaveTheRequestBusyAndNotBroken() {
    send(begin(), new Failed(Failure.BUSY, "full"));
    send(begin(), new Failed(Failure.BUSY, "full"));
    assertThat(placer.place(ledger.demand())).isInstanceOf(Placement.Busy.class);
  }

  @Test
  void anInvalidOrderIsNotTriedAgain() {
    send(begin(), new Failed(Failure.INVALID, "too long"));
    assertThat(ledger.mayAttempt()).isFalse();
  }

  @Test
  void attemptsAreBounded() {
    placer = new Placer(Fleet.of("d1", "d2", "d3", "d4", "d5"), Disaggregation.NEVER);
    int attempts = 0;
    for (; ledger.mayAttempt(); attempts++) {
      send(begin(), new Failed(Failure.NODE, "crashed"));
    }
    assertThat(attempts).isEqualTo(AttemptLedger.MAX_ATTEMPTS);
  }

  private DecodeOrder begin() {
    return ledger.begin((Assignment) placer.place(ledger.demand()));
  }

  private Verdict send(DecodeOrder order, GenerationEvent event) {
    return ledger.judge(order.generation().attempt(), event);
  }

  private static Token token(int position, int id) {
    return new Token(position, id, null, null);
  }
}
