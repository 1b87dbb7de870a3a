package dev.baton.engine;

import static dev.baton.engine.cost.Card.DENSE;
import static dev.baton.engine.cost.Card.EXPERTS;
import static dev.baton.protocol.LatencyLimits.DEFAULT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.engine.PacedNode.Answer;
import dev.baton.engine.draft.DraftRequest;
import dev.baton.engine.draft.Drafter;
import dev.baton.engine.draft.Speculation;
import dev.baton.protocol.LatencyLimits;
import dev.baton.protocol.Origin;
import dev.baton.protocol.cost.PassShape;
import dev.baton.protocol.cost.StepTimes;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StepBudgetTest {
  private final PacedNode node = new PacedNode(DENSE);

  @Test
  void withNobodyStreamingAPromptGetsTheWholeBudget() {
    node.submit(10_000, 1, gap(5));
    Jobs.drain(node.engine);

    assertThat(node.passes).extracting(PassShape::rows).containsExactly(4096, 4096, 1808);
  }

  @Test
  void chunksFillTheTightestLimitAndShrinkAsTheContextGrows() {
    node.streams(4, 10_000, gap(50));
    Answer tight = node.streams(1, 10_000, gap(20)).getFirst();
    node.workUntil(node.submit(40_000, 1, gap(50))::hasBegun);

    assertThat(tight.gaps()).allMatch(gap -> gap <= 20);
    assertThat(tight.gaps().subList(0, tight.gaps().size() - 1)).allMatch(gap -> gap > 15.5);
    assertThat(node.passes.get(2).rows()).isGreaterThan(2 * node.passes.reversed().get(1).rows());
  }

  @Test
  void theDefaultLimitIsThreeIdleSteps() {
    Answer stream = node.streams(4, 1000, DEFAULT).getFirst();
    node.workUntil(node.submit(3000, 1, DEFAULT)::hasBegun);

    assertThat(Collections.max(stream.gaps())).isBetween(9.5, 12.0);
  }

  @Test
  void theCapHoldsUnderALooseLimit() {
    node.streams(4, 1000, gap(60_000));
    node.workUntil(node.submit(10_000, 1, DEFAULT)::hasBegun);

    assertThat(node.passes).extracting(PassShape::rows).containsExactly(32, 4096, 4096, 1820);
  }

  /** At 6 ms no chunk fits once the prompt's own KV takes 2 ms to read. */
  @ParameterizedTest
  @CsvSource({"12, false", "6, true"})
  void oneHopelessPromptEndsAndCostsNoStreamItsLimit(double limit, boolean stalls) {
    Answer stream = node.streams(1, 100_000, LatencyLimits.ofMillis(1000.0, limit)).getFirst();
    node.workUntil(node.submit(100_000, 1, LatencyLimits.ofMillis(1000.0, limit))::hasBegun);

    long over = stream.gaps().stream().filter(gap -> gap > limit).count();
    assertThat(over).isLessThanOrEqualTo(stream.gaps().size() / 100);
    assertThat(over > 0).isEqualTo(stalls);
  }

  @Test
  void aPromptOfWhichNothingFitsAdvancesBesideStreamsThatCanSpareNoGap() {
    LatencyLimits limits = LatencyLimits.ofMillis(60_000.0, 4.2);
    node.streams(1, 90, limits);
    Answer prompt = node.submit(5000, 1, limits);
    for (int step = 0; !prompt.hasBegun(); step++) {
      assertThat(step).isLessThanOrEqualTo(2 * GapPolicy.MAX_STALLED_STEPS);
      if (step % 80 == 70) { // it is handed off, so that no step is needed for its prompt
        Ticket ticket =
            node.engine.submit(
                new Job.Receive(Jobs.generation(Jobs.prompt(-step, 8), 90), _ -> {}, _ -> {}),
                RetryContext.NONE,
                new Origin("handed" + step, 0, limits));
        node.engine.work();
        ticket.resume(0);
      }
      node.engine.work();
    }

    assertThat(node.passes).hasSizeGreaterThan(GapPolicy.MAX_STALLED_STEPS);
  }

  @ParameterizedTest
  @CsvSource({"1000, 1", "50, 0"})
  void withExpertsAPromptTakesAWholeStepOnlyIfTheStreamsCanSpareIt(int maxTokens, int longGaps) {
    PacedNode experts = new PacedNode(EXPERTS);
    Answer stream = experts.streams(2, maxTokens, gap(10)).getFirst();
    experts.workUntil(experts.submit(200, 1, gap(10))::hasBegun);

    assertThat(stream.gaps()).filteredOn(gap -> gap > 10).hasSize(longGaps);
  }

  @Test
  void aWholeStepThatKeepsTheLimitUsesUpNoLongGap() {
    PacedNode experts = new PacedNode(EXPERTS);
    experts.streams(2, 1000, gap(10));
    experts.workUntil(experts.submit(4, 1, gap(10))::hasBegun);
    experts.workUntil(experts.submit(200, 1, gap(10))::hasBegun);

    assertThat(experts.passes).extracting(PassShape::rows).containsExactly(16, 6, 202);
  }

  @ParameterizedTest
  @CsvSource({"40,", "56,", "60,", "64,", "40, 400"})
  void theDefaultGapLimitNeverMakesALonePromptVeryLate(int streams, Double ttft) {
    for (int i = 1; i < streams; i++) {
      node.submit(3000, 2000, gap(60_000));
    }
    node.workUntil(node.submit(3000, 2000, DEFAULT)::hasBegun);
    LatencyLimits limits = LatencyLimits.ofMillis(ttft, null);
    Answer prompt = node.submit(8000, 1, limits);
    node.workUntil(prompt::hasBegun);

    assertThat(prompt.ttft()).isLessThan(1.1 * limits.ttftMillis(DENSE, 8000));
  }

  @ParameterizedTest
  @CsvSource({"false, 256,", "false, 256, 8", "true, 4,", "true, 256,", "true, 256, 20"})
  void aBurstIsServedAsFastAsWithNoLimit(boolean experts, int requests, Double limit) {
    StepTimes times = experts ? EXPERTS : DENSE;

    assertThat(burstMillis(times, requests, LatencyLimits.ofMillis(null, limit)))
        .isLessThan(burstMillis(times, requests, gap(60_000)) / 0.95);
  }

  @Test
  void guessesGoOnButTakeOnlyTheTimeThatChunksLeave() {
    Drafter zeros = requests -> requests.stream().mapToInt(DraftRequest::count).toArray();
    PacedNode drafting = new PacedNode(DENSE, 1024, new Speculation(zeros, 0.005, 0));
    List<Answer> streams = drafting.streams(32, 1000, gap(8));
    drafting.engine.work();
    assertThat(drafting.passes.getLast().streams()).isGreaterThan(64);

    drafting.workUntil(drafting.submit(2000, 1, gap(8))::hasBegun);
    assertThat(drafting.passes)
        .filteredOn(pass -> pass.streams() > 0 && !pass.chunks().isEmpty())
        .hasSizeGreaterThan(5)
        .allMatch(pass -> DENSE.millis(pass) <= 8);
    assertThat(streams).allMatch(stream -> stream.tokens().size() > 5);
  }

  private static double burstMillis(StepTimes times, int requests, LatencyLimits limits) {
    PacedNode busy = new PacedNode(times);
    for (int i = 0; i < requests; i++) {
      busy.submit(2000, 200, limits);
    }
    Jobs.drain(busy.engine);
    return busy.millis();
  }

  private static LatencyLimits gap(double millis) {
    return LatencyLimits.ofMillis(null, millis);
  }
}
