package dev.baton.handoff;

import static dev.baton.handoff.Pair.LIMITS;
import static dev.baton.handoff.Pair.generation;
import static dev.baton.handoff.Pair.prompt;
import static dev.baton.handoff.Pair.reference;
import static dev.baton.handoff.TestNode.BLOCK;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.baton.handoff.Pair.Answer;
import dev.baton.protocol.DecodeOrder;
import dev.baton.protocol.Failure;
import dev.baton.protocol.Fingerprint;
import dev.baton.protocol.Generation;
import dev.baton.protocol.GenerationEvent;
import dev.baton.protocol.Peer;
import dev.baton.protocol.Role;
import dev.baton.protocol.grammar.Rules;
import dev.baton.protocol.lease.Commit;
import dev.baton.protocol.lease.LeaseId;
import dev.baton.protocol.lease.LendEvent;
import dev.baton.protocol.lease.LendOrder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Hand-offs that are cancelled, cut, delayed or refused. */
@Tag("slow")
class HandoffFaultTest {
  /** Each takes seven of a pool's eight blocks. */
  private static final Generation A = generation(prompt(1, 100), 5);

  private static final Generation B = generation(prompt(2, 100), 5);

  @AutoClose private final Pair pair = new Pair();

  @Test
  void bytesReadAfterTheLeaseLapsedAreNeitherUsedNorCached() {
    pair.transfer.held = true;
    Answer answer = pair.run(A);
    pair.deaf = true;
    pair.pass(LIMITS.leaseTerm().plusSeconds(1));
    assertThat(Pair.runLocally(pair.prefill, B)).as("the lent blocks are reused").hasSize(5);

    pair.transfer.held = false;
    pair.settle();

    assertThat(answer.tokens()).hasSize(1);
    assertThat(answer.failure().message()).contains("void at the commit");
    assertThat(pair.decode.engine.stats().blocks().cached()).isZero();
    pair.assertClean();
  }

  @Test
  void aRefusedRenewalThatOvertakesTheLastTokenFailsNothing() {
    Generation oneToken = generation(prompt(1, 100), 1);
    pair.delayed = new ArrayList<>();
    Answer answer = pair.run(oneToken);
    pair.pass(LIMITS.leaseTerm().dividedBy(2));
    pair.delayed.forEach(Runnable::run);
    pair.settle();

    assertThat(answer.tokens()).isEqualTo(reference(oneToken));
    pair.assertClean();
  }

  @Test
  void aFirstTokenThatNoGrammarAllowsIsTheRequestsFaultAndNotTheLenders() {
    Rules rules = new Rules(_ -> {});
    Answer answer = pair.run(A.constrained(rules.build(rules.text("a"))));

    assertThat(answer.failure().cause()).isEqualTo(Failure.INVALID);
    assertThat(answer.failure().message()).doesNotStartWith(Pair.PREFILL.id() + ":");
    pair.assertClean();
  }

  @Test
  void aPromptThatIsTooLongOnlyForTheLenderMayGoToAnother() {
    Generation tooLong = generation(prompt(1, BLOCK * TestNode.POOL_BLOCKS), 1);

    List<LendEvent> events = new ArrayList<>();
    pair.lender.lend(
        new LendOrder(Pair.PREFILL.id(), Pair.FINGERPRINT, tooLong, false, null),
        new Outlet<>() {
          @Override
          public void send(LendEvent event) {
            events.add(event);
          }

          @Override
          public void close() {}
        });
    pair.settle();

    assertThat(events)
        .containsExactly(
            new LendEvent.Relay(
                new GenerationEvent.Failed(
                    Failure.HANDOFF, "the prompt is over its --max-model-len")));
  }

  @Test
  void aRefusedRenewalWaitsOnlyOneTermForItsReason() {
    pair.delayed = new ArrayList<>();
    Answer answer = pair.run(generation(prompt(1, 100), 1));
    pair.pass(LIMITS.leaseTerm().multipliedBy(3).dividedBy(2));

    assertThat(answer.failure().message()).contains("the lease is void");
    pair.assertClean();
  }

  @Test
  void theDestinationOfAnAbandonedReadIsNotReusedUntilTheReadEnds() {
    pair.transfer.held = true;
    pair.run(A).work.cancel();
    Answer next = pair.submit(new DecodeOrder("d", B, null));
    pair.settle();

    assertThat(pair.decode.engine.stats().blocks().quarantined()).isEqualTo(7);
    assertThat(pair.prefill.engine.stats().blocks().held()).isZero();
    assertThat(next.events).isEmpty();

    pair.transfer.held = false;
    pair.settle();
    assertThat(next.tokens()).isEqualTo(reference(B));
    pair.assertClean();
  }

  @Test
  void aReadThatHangsFailsItsRequestAndThenItsLink() {
    pair.transfer.held = true;
    Answer answer = pair.run(A);

    pair.pass(LIMITS.read().plusSeconds(1));
    assertThat(answer.failure().message()).contains("timed out");
    pair.pass(LIMITS.quarantine());
    CompletableFuture<?> first = pair.transfer.ending();
    assertThat(first).isNotDone();
    pair.pass(Duration.ofSeconds(1));
    assertThat(first).isDone();
    assertThat(pair.decode.engine.stats().blocks().quarantined()).isEqualTo(7);

    pair.transfer.cutAfter(0);
    pair.settle();
    pair.assertClean();
  }

  @ParameterizedTest
  @ValueSource(doubles = {0, 0.5, 0.99999})
  void aCutTransferCachesNothing(double part) {
    pair.transfer.held = true;
    Answer cut = pair.run(A);
    pair.transfer.cutAfter(part);
    pair.transfer.held = false;
    pair.settle();

    assertThat(cut.failure().cause()).isEqualTo(Failure.HANDOFF);
    assertThat(pair.decode.engine.stats().blocks().cached()).isZero();
    pair.pass(Duration.ofSeconds(1));
    assertThat(pair.run(A).tokens()).isEqualTo(reference(A));
    pair.assertClean();
  }

  @Test
  void cancellingAtAnyStepLeavesBothNodesCleanAndRight() {
    var reference = reference(A);
    boolean reachedTheEnd = false;
    for (int steps = 0; !reachedTheEnd; steps++) {
      try (Pair fresh = new Pair()) {
        Answer answer = fresh.submit(A);
        for (int step = 0; step < steps; step++) {
          reachedTheEnd = !fresh.step();
        }
        answer.work.cancel();
        answer.work.cancel();
        fresh.settle();

        fresh.assertClean();
        assertThat(fresh.run(A).tokens()).isEqualTo(reference);
      }
    }
  }

  @Test
  void aFrozenPrefillNodeHoldsAReservationOnlyUntilItExpires() {
    pair.prefill.frozen = true;
    Answer answer = pair.run(A);

    pair.pass(LIMITS.reservation());
    assertThat(pair.decode.engine.stats().blocks().held()).isEqualTo(7);
    pair.pass(Duration.ofSeconds(1));
    assertThat(answer.failure().cause()).isEqualTo(Failure.HANDOFF);

    pair.prefill.frozen = false;
    pair.settle();
    pair.assertClean();
  }

  @Test
  void aLeaseIsCommittedOnlyOnce() {
    pair.run(A);
    CompletableFuture<Commit> again = pair.lender.commit(pair.lastLease);
    pair.settle();

    assertThat(again.resultNow().held()).isFalse();
  }

  @Test
  void aCommitAfterAnAbortIsRefusedAndFreesNobodyElsesBlocks() {
    pair.transfer.held = true;
    pair.run(A).work.cancel();
    LeaseId aborted = pair.lastLease;
    pair.transfer.held = false;
    pair.settle();
    pair.transfer.held = true;
    Answer next = pair.run(B);

    CompletableFuture<Commit> late = pair.lender.commit(aborted);
    pair.settle();

    assertThat(late.resultNow().held()).isFalse();
    assertThat(pair.lending.status().blocks().held()).isEqualTo(7);
    pair.transfer.held = false;
    pair.settle();
    assertThat(next.tokens()).isEqualTo(reference(B));
    pair.assertClean();
  }

  @Test
  void aLeaseCannotBeCommittedBeforeItsPromptIsWhole() {
    pair.submit(A);
    while (pair.lastLease == null) {
      pair.step();
    }
    CompletableFuture<Commit> early = pair.lender.commit(pair.lastLease);
    pair.settle();

    assertThat(early.resultNow().held()).isFalse();
    pair.assertClean();
  }

  @Test
  void anOrderForAnEarlierBootIsRefused() {
    Answer stalePrefill = pair.submit(new DecodeOrder("d", A, new Peer("old", Pair.PREFILL.url())));
    Answer staleDecode = pair.submit(new DecodeOrder("old", A, Pair.PREFILL));
    pair.settle();

    assertThat(stalePrefill.failure().cause()).isEqualTo(Failure.HANDOFF);
    assertThat(staleDecode.failure().cause()).isEqualTo(Failure.NODE);
    assertThat(pair.prefill.engine.stats().promptTokensComputed()).isZero();
    pair.assertClean();
  }

  static List<Arguments> strangers() {
    return List.of(
        arguments("protocol version", new Fingerprint(2, "w", "t", "r", "k", BLOCK)),
        arguments("weights", new Fingerprint(1, "x", "t", "r", "k", BLOCK)),
        arguments("tokenizer", new Fingerprint(1, "w", "x", "r", "k", BLOCK)),
        arguments("RoPE", new Fingerprint(1, "w", "t", "x", "k", BLOCK)),
        arguments("KV type", new Fingerprint(1, "w", "t", "r", "x", BLOCK)),
        arguments("drafter", new Fingerprint(1, "w", "t", "r", "k", BLOCK, "model x")),
        arguments("block size", new Fingerprint(1, "w", "t", "r", "k", 2 * BLOCK)));
  }

  @ParameterizedTest
  @MethodSource("strangers")
  void nodesThatDifferAreRefusedBeforeAnyTraffic(String field, Fingerprint lenders) {
    try (Pair strangers = new Pair(Role.PREFILL, lenders)) {
      assertThat(strangers.run(A).failure().message()).contains("differ in " + field);
      assertThat(strangers.transfer.isOpen()).isFalse();
      strangers.assertClean();
    }
  }
}
