package dev.baton.handoff;

import static dev.baton.handoff.Pair.generation;
import static dev.baton.handoff.Pair.prompt;
import static dev.baton.handoff.Pair.reference;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.handoff.Pair.Answer;
import dev.baton.protocol.Adjustments;
import dev.baton.protocol.AttemptId;
import dev.baton.protocol.DecodeOrder;
import dev.baton.protocol.Generation;
import dev.baton.protocol.GenerationEvent;
import dev.baton.protocol.GenerationEvent.Started;
import dev.baton.protocol.GenerationEvent.Token;
import dev.baton.protocol.Sampling;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** A seeded answer with every adjustment is the same wherever and however it is computed. */
class SamplingTest {
  private static final int[] PROMPT = prompt(1, 20);
  private static final int STOP = 9;
  private static final int MIN_TOKENS = 50;
  private static final Generation SEEDED = seeded(5);
  private static final List<GenerationEvent> ALONE = reference(SEEDED);

  @AutoClose private final Pair pair = new Pair();

  @Test
  void itIsTheSameWithRemotePrefill() {
    assertThat(pair.run(SEEDED).tokens()).hasSize(MIN_TOKENS + 1).isEqualTo(ALONE);
    pair.assertClean();
  }

  @Test
  void itIsTheSameAmongOtherTraffic() {
    List<Answer> answers =
        IntStream.range(0, 8)
            .mapToObj(i -> new DecodeOrder("d", seeded(i), i % 3 == 0 ? null : Pair.PREFILL))
            .map(pair::submit)
            .toList();
    pair.settle();
    for (int i = 0; i < answers.size(); i++) {
      assertThat(answers.get(i).tokens()).isEqualTo(reference(seeded(i)));
    }
    pair.assertClean();
  }

  @Test
  void itIsTheSameAfterPreemption() {
    pair.transfer.held = true;
    pair.submit(generation(prompt(2, 20), 100));
    Answer younger = pair.run(SEEDED);
    pair.transfer.held = false;
    pair.settle();
    assertThat(pair.decode.engine.stats().promptTokensComputed()).as("recomputed").isPositive();
    assertThat(younger.tokens()).isEqualTo(ALONE);
  }

  @Test
  void itIsTheSameWhenResumedAfterAnyToken() {
    for (int done = 0; done < ALONE.size(); done++) {
      IntStream answer = ALONE.stream().limit(done).mapToInt(event -> ((Token) event).id());
      int[] soFar = IntStream.concat(Arrays.stream(PROMPT), answer).toArray();
      assertThat(pair.run(SEEDED.resume(new AttemptId("test", 1), soFar)).tokens())
          .isEqualTo(ALONE.subList(done, ALONE.size()));
    }
  }

  @Test
  void firstTokensVaryAcrossSeeds() {
    assertThat(
            IntStream.range(0, 16)
                .mapToObj(seed -> pair.run(seeded(seed).within(PROMPT.length + 1)).tokens())
                .distinct())
        .hasSizeGreaterThan(2);
  }

  @Test
  void onlyAnEqualSaltSharesBlocksOnEitherNode() {
    Generation plain = generation(PROMPT, 2);
    List<Generation> salted = List.of(plain, plain.salted("a"), plain.salted("b"));
    for (int cachedBlocks = 0; cachedBlocks <= 1; cachedBlocks++) {
      for (Generation generation : salted) {
        long before = pair.transfer.bytes;
        Answer answer = pair.run(generation);
        assertThat(answer.events.getFirst()).isEqualTo(new Started(cachedBlocks * TestNode.BLOCK));
        assertThat(pair.transfer.bytes - before)
            .isEqualTo((2 - cachedBlocks) * pair.decode.engine.layout().blockBytes());
        assertThat(answer.tokens()).isEqualTo(reference(plain));
      }
    }
  }

  /** Its bias would end it at once, but for its least length. */
  private static Generation seeded(long seed) {
    Adjustments rules = new Adjustments(0.5f, -0.4f, 1.2f, Map.of(STOP, 100f), 0.01f, MIN_TOKENS);
    Sampling sampling = new Sampling(1, 0, 1, seed, 0, rules);
    return new Generation(new AttemptId("test", 0), PROMPT, 60, new int[] {STOP}, sampling, 3);
  }
}
