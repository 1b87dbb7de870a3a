package dev.baton.routing;

import static dev.baton.routing.placement.Disaggregation.ALWAYS;
import static dev.baton.routing.placement.Disaggregation.NEVER;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.protocol.Failure;
import dev.baton.protocol.FinishReason;
import dev.baton.protocol.Generation;
import dev.baton.protocol.GenerationEvent.Failed;
import dev.baton.protocol.GenerationEvent.PromptLogprobs;
import dev.baton.protocol.GenerationEvent.Started;
import dev.baton.protocol.GenerationEvent.Token;
import dev.baton.protocol.Logprobs;
import dev.baton.routing.cluster.Cluster;
import dev.baton.routing.failover.Verdict;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class FailoverTest {
  @Test
  void aRetryContinuesFromAllAcceptedTokensOnAnotherNodeWithTheSameSeed() {
    Call call = new Rig(NEVER, "d1", "d2").submit(new int[] {7, 8});
    Generation first = call.generation();
    call.send(new Started(1));
    call.tokens(2).fail(Failure.NODE).send(new Started(3));

    assertThat(call.route()).isEqualTo("d2");
    assertThat(call.attempt().retryOf()).hasValue(Failure.NODE);
    assertThat(call.generation().tokens()).containsExactly(7, 8, 2, 3);
    assertThat(call.generation().promptLength()).isEqualTo(2);
    assertThat(call.generation().maxTokens()).isEqualTo(first.maxTokens() - 2);
    assertThat(call.generation().sampling()).isEqualTo(first.sampling());
    assertThat(call.routed.cachedTokens()).isEqualTo(1);
  }

  @Test
  void onlyTheCurrentAttemptAndTheNextPositionAreAccepted() {
    Call call = new Rig(NEVER, "d1", "d2").submit(2);
    Attempt first = call.attempt();
    Token token = call.fail(Failure.NODE).due(null);
    assertThat(first.judge(token)).isInstanceOf(Verdict.Skipped.class);
    assertThat(first.judge(new Failed(Failure.NODE, "late"))).isInstanceOf(Verdict.Skipped.class);
    assertThat(call.send(token)).isEqualTo(new Verdict.Accepted(token));
    assertThat(call.send(token)).isInstanceOf(Verdict.Skipped.class);
    assertThat(call.send(new Token(4, 8, null, null))).isInstanceOf(Verdict.Broken.class);
  }

  @Test
  void theTokenThatReachesTheLimitIsTheLast() {
    Call call = new Rig(NEVER, "d1").submit(2).tokens(99);
    assertThat(call.send(call.due(null)))
        .isEqualTo(new Verdict.Accepted(new Token(101, 101, null, FinishReason.LENGTH)));
    assertThat(call.send(new Failed(Failure.NODE, "cut"))).isInstanceOf(Verdict.Skipped.class);
    assertThat(call.routed.isFinished()).isTrue();
  }

  @Test
  void aPromptThatWasHalfScoredIsScoredAgainFromItsStart() {
    Rig rig = new Rig(NEVER, "d1", "d2");
    Call call = rig.submit(rig.request(new int[] {1, 2, 3}).scoringPrompt(0, 0), 0, null);
    Logprobs score = new Logprobs(-1, List.of());
    call.send(new PromptLogprobs(1, List.of(score), null));
    Verdict last =
        call.fail(Failure.NODE)
            .send(new PromptLogprobs(1, List.of(score, score), FinishReason.LENGTH));
    assertThat(last).isInstanceOf(Verdict.Scored.class);
    assertThat(call.routed.promptLogprobs()).hasSize(2);
  }

  @Test
  void failedHandOffsTryAnotherPrefillNodeAndThenTheDecodeNodeAlone() {
    Call call = new Rig(ALWAYS, "p1", "p2", "p3", "d1").submit(1000);
    assertThat(call.fail(Failure.HANDOFF).route()).isEqualTo("p2>d1");
    assertThat(call.fail(Failure.HANDOFF).route()).isEqualTo("d1");
  }

  @Test
  void aDeadPrefillNodeEndsOnlyTheAttemptsThatStillWaitForIt() {
    Rig rig = new Rig(ALWAYS, "p1", "d1");
    Call decoding = rig.submit(1000).tokens(2);
    Call prefilling = rig.submit(1000);
    rig.kill("p1");
    assertThat(decoding.attempt().lost()).isNotDone();
    assertThat(prefilling.heedLoss().route()).isEqualTo("d1");
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1})
  void aRequestThatKillsNodesIsStoppedEvenIfEachGivesItAFirstToken(int tokens) {
    Call call = new Rig(NEVER, "d1", "d2", "d3", "d4", "d5").submit(10);
    Set<String> tried = new HashSet<>();
    while (call.isRunning()) {
      assertThat(tried.add(call.route())).isTrue();
      call.tokens(tokens).fail(Failure.NODE);
    }
    assertThat(tried).hasSize(RoutingSettings.of(NEVER).maxAttempts());
    assertThat(call.refusal().message())
        .isEqualTo("4 attempts failed (last failure: it said NODE)");
  }

  @Test
  void aStreamThatGetsOnOutlivesAnyNumberOfFaultsOfItsOnlyNode() {
    Rig rig = new Rig(NEVER, "d1");
    Call call = rig.submit(10);
    for (int fault = 0; fault < 20; fault++) {
      call.tokens(2).fail(Failure.NODE);
      rig.pass(Routing.TICK);
    }
    assertThat(call.generation().tokens()).hasSize(50);
    assertThat(rig.submit(10).route()).isEqualTo("d1");
  }

  @ParameterizedTest
  @EnumSource(names = {"ENGINE", "PREFILL_ENGINE"})
  void aRequestRunsAloneAfterOneEngineFaultAndIsRefusedAfterTwo(Failure second) {
    Call call = new Rig(ALWAYS, "p1", "d1", "d2", "d3").submit(10);
    assertThat(call.attempt().order().suspect()).isFalse();
    assertThat(call.tokens(3).fail(Failure.ENGINE).attempt().order().suspect()).isTrue();
    assertThat(call.fail(second).refusal().kind()).isEqualTo(Refusal.Kind.POISON);
  }

  @Test
  void aStreamWaitsForANodeToReturnButNotForEver() {
    Rig rig = new Rig(NEVER, "d1");
    Duration patience = RoutingSettings.of(NEVER).outageWait();
    Call call = rig.submit(10).tokens(2);
    rig.kill("d1");
    call.heedLoss();
    assertThat(rig.submit(10).route()).isEqualTo("UNAVAILABLE");
    rig.pass(patience.minus(Routing.TICK));
    rig.restart("d1", "d1-again");
    assertThat(call.tokens(2).route()).isEqualTo("d1-again");

    rig.kill("d1");
    call.heedLoss();
    rig.pass(patience);
    assertThat(call.refusal().message()).startsWith("no decode node is available");
  }

  @Test
  void anOutageThatHasEndedDoesNotShortenTheNextForAnyInTheQueue() {
    Rig rig = new Rig(NEVER, "d1");
    Duration patience = RoutingSettings.of(NEVER).outageWait();
    List<Call> calls = Stream.generate(() -> rig.submit(10).tokens(2)).limit(3).toList();
    rig.kill("d1");
    calls.forEach(Call::heedLoss);
    rig.node("d1").maxSequences = 1;
    rig.restart("d1", "d1-again");
    rig.pass(patience);
    assertThat(calls).extracting(Call::route).containsExactly("d1-again", "waiting", "waiting");

    rig.kill("d1");
    calls.getFirst().heedLoss();
    rig.pass(patience.minus(Routing.TICK));
    assertThat(calls).extracting(Call::route).containsOnly("waiting");
  }

  @Test
  void aPollThatTimesOutWhileTheRouterIsHeldUpEndsNoStream() {
    Rig rig = new Rig(NEVER, "d1");
    Call call = rig.submit(10).tokens(2);
    long asked = rig.nanos();
    rig.skip(Cluster.SILENCE_LIMIT);
    rig.routing.missed(rig.node("d1").url, "silent", asked);
    assertThat(call.attempt().lost()).isNotDone();
  }

  @Test
  void anAnswerIsNotContinuedByOtherWeights() {
    Rig rig = new Rig(NEVER, "d1", "d2");
    rig.change("d2", node -> node.fingerprint = FakeNode.fingerprint("other", "tokenizer", 64));
    Call call = rig.submit(10).tokens(1);
    rig.kill("d1");
    assertThat(call.heedLoss().route()).isEqualTo("waiting");
    assertThat(rig.submit(10).route()).isEqualTo("d2");
  }
}
