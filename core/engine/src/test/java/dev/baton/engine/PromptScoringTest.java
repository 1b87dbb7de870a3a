package dev.baton.engine;

import static dev.baton.engine.TinyEngine.only;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.protocol.AttemptId;
import dev.baton.protocol.Generation;
import dev.baton.protocol.GenerationEvent;
import dev.baton.protocol.GenerationEvent.PromptLogprobs;
import dev.baton.protocol.GenerationEvent.Token;
import dev.baton.protocol.Sampling;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class PromptScoringTest {
  @AutoClose private final TinyEngine tiny = new TinyEngine();

  @Test
  void eachPassScoresAWholeChunkAndStillDecodes() {
    List<GenerationEvent> decoding = tiny.submit(generation(3, 50));
    tiny.engine.work();
    List<GenerationEvent> scoring = tiny.submit(generation(200, 1).scoringPrompt(0, 0));
    for (int pass = 1; pass <= 3; pass++) {
      tiny.engine.work();
      assertThat(only(Token.class, decoding)).hasSize(1 + pass);
      assertThat(entries(scoring)).hasSize(pass * (tiny.engine.limits().maxBatchTokens() - 1));
    }
  }

  @Test
  void aLongChunksScoresComeInSeveralEventsOfWhichOnlyTheLastEndsTheAnswer() {
    Generation generation = generation(200, 1).scoringPrompt(2, 0);
    try (TinyEngine whole = new TinyEngine(256)) {
      List<GenerationEvent> events = whole.run(generation);

      assertThat(only(PromptLogprobs.class, events))
          .extracting(PromptLogprobs::position)
          .containsExactly(1, 65, 129, 193);
      assertThat(events).filteredOn(GenerationEvent::isLast).containsExactly(events.getLast());
      assertThat(entries(events)).isEqualTo(entries(tiny.run(generation)));
    }
  }

  @Test
  void morePromptsThanABatchHoldsAreScoredAsIfAlone() {
    List<Generation> generations =
        IntStream.range(1, 50).mapToObj(n -> generation(n, 1).scoringPrompt(2, n % 3)).toList();
    List<List<GenerationEvent>> together = generations.stream().map(tiny::submit).toList();
    while (tiny.engine.work()) {}

    for (int i = 0; i < generations.size(); i++) {
      List<GenerationEvent> alone = tiny.run(generations.get(i));
      assertThat(entries(together.get(i))).hasSize(i).isEqualTo(entries(alone));
      assertThat(only(Token.class, together.get(i))).isEqualTo(only(Token.class, alone));
    }
    assertThat(tiny.engine.stats().blocks().held()).isZero();
  }

  private static List<?> entries(List<GenerationEvent> events) {
    return only(PromptLogprobs.class, events).stream().flatMap(e -> e.entries().stream()).toList();
  }

  private static Generation generation(int length, int maxTokens) {
    int[] prompt = new Random(length).ints(length, 0, TinyEngine.VOCABULARY).toArray();
    return new Generation(
        new AttemptId("test", 0), prompt, maxTokens, new int[0], Sampling.GREEDY, 1);
  }
}
