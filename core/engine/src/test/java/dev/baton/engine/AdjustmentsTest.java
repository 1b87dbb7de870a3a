package dev.baton.engine;

import static dev.baton.engine.TinyEngine.VOCABULARY;
import static dev.baton.engine.TinyEngine.only;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.engine.backend.SamplingParams;
import dev.baton.engine.cpu.HostSampler;
import dev.baton.protocol.Adjustments;
import dev.baton.protocol.AttemptId;
import dev.baton.protocol.Failure;
import dev.baton.protocol.FinishReason;
import dev.baton.protocol.Generation;
import dev.baton.protocol.GenerationEvent;
import dev.baton.protocol.GenerationEvent.Failed;
import dev.baton.protocol.GenerationEvent.Token;
import dev.baton.protocol.Sampling;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

class AdjustmentsTest {
  private static final int[] PROMPT = new Random(1).ints(60, 0, VOCABULARY).toArray();
  private static final int LENGTH = 40;
  static final List<Adjustments> RULES =
      List.of(
          new Adjustments(-2, 0, 1, Map.of(), 0, 0),
          new Adjustments(0, -1.5f, 1, Map.of(), 0, 0),
          new Adjustments(0, 0, 1.8f, Map.of(), 0, 0),
          new Adjustments(0, 0, 0.6f, Map.of(), 0, 0),
          new Adjustments(0, 0, 1, Map.of(7, 9f, 8, 7f, 9, -100f), 0, 0),
          new Adjustments(0, 0, 1, Map.of(), 0.3f, 0),
          new Adjustments(0.7f, 1.1f, 1.3f, Map.of(7, 20f, PROMPT[0], 20f), 0.1f, 0));

  @AutoClose private final TinyEngine tiny = new TinyEngine();

  @ParameterizedTest
  @FieldSource("RULES")
  void eachTokenIsThePlainCalculationsAndReportsTheModelsOwnLogprobs(Adjustments rules) {
    for (float temperature : new float[] {0, 0.8f, 1.5f}) {
      Sampling sampling = new Sampling(temperature, 0, 1, 3, 0, rules);
      int[] soFar = PROMPT;
      for (Token token : tokens(generation(sampling))) {
        float[] logits = tiny.logitsAfter(soFar);
        assertThat(token.id()).isEqualTo(expected(logits, soFar, sampling));
        assertThat(token.logprobs())
            .isEqualTo(new HostSampler(VOCABULARY).logprobs(logits, token.id(), 2));
        soFar = IntStream.concat(Arrays.stream(soFar), IntStream.of(token.id())).toArray();
      }
      assertThat(soFar).hasSize(PROMPT.length + LENGTH);
    }
    assertThat(tokens(generation(new Sampling(1.5f, 0, 1, 3, 0, rules))))
        .isNotEqualTo(tokens(generation(new Sampling(1.5f, 0, 1, 3, 0))));
  }

  @Test
  void anAdjustmentThatChangesNoLogitChangesNoToken() {
    Adjustments idle = new Adjustments(0, 0, 1, Map.of(0, 0f), 0, 0);
    assertThat(tokens(generation(new Sampling(1.5f, 30, 0.8f, 3, 1, idle))))
        .isEqualTo(tokens(generation(new Sampling(1.5f, 30, 0.8f, 3, 1))));
  }

  @Test
  void aStopTokenComesOnlyAfterMinTokensHoweverLikelyItIs() {
    Adjustments rules = new Adjustments(0, 0, 1, Map.of(7, 100f), 0.5f, 5);
    List<Token> answer = tokens(generation(sampling(rules), -1, 7, VOCABULARY));
    assertThat(answer).hasSize(6);
    assertThat(answer.getLast().finish()).isEqualTo(FinishReason.STOP);
  }

  @Test
  void aRepetitionPenaltyThatOverflowsStillFavoursWhatWasSeen() {
    Adjustments rules = new Adjustments(0, 0, Float.MIN_VALUE, Map.of(), 0.1f, 0);
    assertThat(PROMPT)
        .contains(tokens(generation(sampling(rules))).stream().mapToInt(Token::id).toArray());
  }

  @Test
  void whatTheModelCannotDoIsRefusedAndHarmsNoOtherRequest() {
    Generation good = generation(sampling(RULES.getLast()));
    List<GenerationEvent> beside = tiny.submit(good);
    tiny.engine.work();
    Sampling unknownId = sampling(new Adjustments(0, 0, 1, Map.of(VOCABULARY, 1f), 0, 0));
    Sampling noStop = sampling(new Adjustments(0, 0, 1, Map.of(), 0, 1));

    assertThat(tiny.run(generation(unknownId)))
        .containsExactly(
            new Failed(Failure.INVALID, "logit_bias: token ids must be from 0 to 399"));
    assertThat(tiny.run(generation(noStop, IntStream.range(0, VOCABULARY).toArray())))
        .containsExactly(
            new Failed(
                Failure.INVALID, "min_tokens cannot be met when every token is a stop token"));
    assertThat(only(Token.class, beside)).isEqualTo(tokens(good));
  }

  private static int expected(float[] logits, int[] soFar, Sampling sampling) {
    double[] scores = new double[VOCABULARY];
    Arrays.setAll(scores, id -> adjusted(logits[id], id, soFar, sampling.adjustments()));
    double greatest = Arrays.stream(scores).max().orElseThrow();
    if (sampling.temperature() == 0) {
      return Arrays.stream(scores).boxed().toList().indexOf(greatest);
    }
    double[] weights =
        Arrays.stream(scores)
            .map(score -> Math.exp((score - greatest) / sampling.temperature()))
            .map(weight -> weight < sampling.adjustments().minP() ? 0 : weight)
            .toArray();
    double left =
        SamplingParams.at(soFar.length, sampling).uniform() * Arrays.stream(weights).sum();
    int id = 0;
    while (left >= weights[id]) {
      left -= weights[id++];
    }
    return id;
  }

  private static double adjusted(double logit, int id, int[] soFar, Adjustments rules) {
    double score = logit + rules.logitBias().getOrDefault(id, 0f);
    if (Arrays.stream(soFar).anyMatch(token -> token == id)) {
      score = score > 0 ? score / rules.repetitionPenalty() : score * rules.repetitionPenalty();
    }
    double times = (double) Arrays.stream(soFar).skip(PROMPT.length).filter(t -> t == id).count();
    return score - times * rules.frequencyPenalty() - Math.min(times, 1) * rules.presencePenalty();
  }

  private List<Token> tokens(Generation generation) {
    return only(Token.class, tiny.run(generation));
  }

  private static Sampling sampling(Adjustments rules) {
    return new Sampling(1, 0, 1, 3, 0, rules);
  }

  private static Generation generation(Sampling sampling, int... stopTokens) {
    return new Generation(new AttemptId("test", 0), PROMPT, LENGTH, stopTokens, sampling, 2);
  }
}
