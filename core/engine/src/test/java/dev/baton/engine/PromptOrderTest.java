package dev.baton.engine;

import static dev.baton.engine.cost.Card.DENSE;
import static dev.baton.protocol.LatencyLimits.DEFAULT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.engine.PacedNode.Answer;
import dev.baton.protocol.Origin;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PromptOrderTest {
  private final PacedNode node = new PacedNode(DENSE);

  @Test
  void aShortPromptPassesALongOneThatHasBegunAndOneThatWaits() {
    Answer begun = node.submit(20_000, 1, DEFAULT);
    Answer waiting = node.submit(20_000, 1, DEFAULT);
    node.engine.work();
    Answer brief = node.submit(100, 1, DEFAULT);
    node.engine.work();

    assertThat(List.of(begun, waiting, brief)).filteredOn(Answer::hasBegun).containsExactly(brief);
  }

  @Test
  void shortPromptsThatFillEveryStepDoNotStarveALongOne() {
    Answer slow = node.submit(10_000, 1, DEFAULT);
    while (!slow.hasBegun() && node.millis() < 60_000) {
      node.submit(PacedNode.MAX_ROWS, 1, DEFAULT);
      node.engine.work();
    }

    assertThat(slow.ttft() / DENSE.promptMillis(0, 10_000)).isBetween(10.0, 31.0);
  }

  @Test
  void aLongPromptThatIsCachedCountsAsShort() {
    int[] document = Jobs.prompt(-1, 30_000);
    node.workUntil(node.submit(document, 1, new Origin("first", 0))::hasBegun);
    Answer other = node.submit(10_000, 1, DEFAULT);
    Answer again = node.submit(Arrays.copyOf(document, 30_100), 1, new Origin("again", 0));
    node.engine.work();

    assertThat(List.of(other, again)).filteredOn(Answer::hasBegun).containsExactly(again);
  }

  @Test
  void aPromptDoesNotPassTheOneThatIsComputingItsPrefix() {
    int[] prompt = Jobs.prompt(-1, 16_384);
    node.submit(prompt, 1, new Origin("first", 0));
    node.engine.work();
    node.engine.work();
    node.submit(prompt, 1, new Origin("second", 0));
    Jobs.drain(node.engine);

    assertThat(node.engine.stats().promptTokensComputed()).isEqualTo(16_384 + 64);
  }

  @Test
  void aDocumentIsComputedOnceThoughItsLongestQuestionComesFirst() {
    int[] document = Jobs.prompt(-1, 16_384);
    for (int question : new int[] {3000, 2000, 1000, 100}) {
      int[] prompt = Arrays.copyOf(document, document.length + question);
      Arrays.fill(prompt, document.length, prompt.length, question / 10);
      node.submit(prompt, 1, new Origin("q" + question, 0));
      if (question == 3000) {
        node.engine.work();
      }
    }
    Jobs.drain(node.engine);

    assertThat(node.engine.stats().promptTokensComputed()).isEqualTo(16_384 + 6100);
  }

  @Test
  void aMoreUrgentRequestComesFirstHoweverLong() {
    Answer brief = node.submit(5000, 1, DEFAULT);
    Answer urgent = node.submit(Jobs.prompt(-1, 20_000), 1, new Origin("urgent", -1));
    Jobs.drain(node.engine);

    assertThat(urgent.ttft()).isLessThan(brief.ttft());
  }

  @Test
  void whileARequestHasSeveralChoicesShortPromptsStillPass() {
    node.submit(Jobs.prompt(-1, 8), 100, new Origin("several", 0));
    node.workUntil(node.submit(Jobs.prompt(-2, 8), 100, new Origin("several", 0))::hasBegun);
    Answer slow = node.submit(5000, 1, DEFAULT);
    Answer brief = node.submit(100, 1, DEFAULT);
    node.engine.work();

    assertThat(List.of(slow, brief)).filteredOn(Answer::hasBegun).containsExactly(brief);
  }

  @Test
  void aPromptThatIsFirstButLacksBlocksDoesNotStopTheOneThatHoldsThem() {
    PacedNode small = new PacedNode(DENSE, 200, null);
    small.submit(12_000, 5, DEFAULT);
    small.engine.work();
    List<Answer> later =
        IntStream.range(0, 6).mapToObj(_ -> small.submit(2000, 100, DEFAULT)).toList();
    Jobs.drain(small.engine);

    assertThat(later).allMatch(answer -> answer.tokens().size() == 100);
    assertThat(small.engine.stats().blocks().held()).isZero();
  }
}
