package dev.baton.engine;

import static dev.baton.engine.TinyEngine.only;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.baton.device.host.HostDevice;
import dev.baton.engine.backend.Backend;
import dev.baton.engine.backend.BackendSettings;
import dev.baton.engine.cpu.HostSampler;
import dev.baton.engine.draft.Speculation;
import dev.baton.model.ModelFolder;
import dev.baton.model.Weights;
import dev.baton.protocol.Adjustments;
import dev.baton.protocol.AttemptId;
import dev.baton.protocol.Failure;
import dev.baton.protocol.FinishReason;
import dev.baton.protocol.Generation;
import dev.baton.protocol.GenerationEvent;
import dev.baton.protocol.GenerationEvent.Failed;
import dev.baton.protocol.GenerationEvent.Token;
import dev.baton.protocol.Sampling;
import dev.baton.protocol.ThinkingBudget;
import dev.baton.protocol.grammar.Grammar;
import dev.baton.protocol.grammar.Rules;
import java.io.ByteArrayOutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.FieldSource;

class ConstrainedAnswerTest {
  private static final ModelFolder MODEL =
      ModelFolder.open(Path.of(System.getProperty("baton.root"), "testdata/models/llama3"));
  private static final int VOCABULARY = MODEL.config().vocabSize();
  private static final int EOS = Collections.min(MODEL.eosTokens());
  private static final int BLOCK = 16;

  /** Whole blocks, so that a node which has it cached has nothing to pull. */
  private static final int[] PROMPT = new Random(1).ints(BLOCK, 0, VOCABULARY).toArray();

  private static final String LIST = "<([a-z]{1,4}é?,){8}>";

  static final List<Sampling> SAMPLINGS =
      List.of(
          Sampling.GREEDY,
          new Sampling(1, 0, 1, 1, 0),
          new Sampling(2, 3, 0.5f, 1, 1),
          new Sampling(1, 0, 1, 1, 0, new Adjustments(1, 2, 1.5f, Map.of(EOS, 100f), 0.9f, 0)),
          new Sampling(1, 0, 1, 1, 0, new Adjustments(0, 0, 1, Map.of(id('!'), 100f), 0, 90)),
          new Sampling(
              1,
              0,
              1,
              1,
              0,
              Adjustments.NONE.withThinkingBudget(
                  new ThinkingBudget(1, List.of(id('<')), List.of(id(','), id('z')), false))));

  private final Rules rules = new Rules(_ -> {});
  private final int letter = rules.range('a', 'z');
  private final int item =
      rules.sequence(rules.repeat(letter, 1, 4), rules.optional(rules.text("é")), rules.text(","));
  private final int list =
      rules.sequence(rules.text("<"), rules.repeat(item, 8, 8), rules.text(">"));

  @AutoClose private final Weights weights = MODEL.mapWeights();

  @AutoClose
  private final Backend backend =
      Backends.open(weights, new HostDevice(), new BackendSettings(BLOCK, 8, 1, 64, 8, 128, 1));

  private final Engine engine =
      new Engine(
          backend,
          MODEL.vocabulary(),
          new EngineLimits(VOCABULARY, 64, 8, 128, 64, 10_000, Duration.ofHours(1)),
          Runnable::run,
          () -> Instant.EPOCH);

  @ParameterizedTest
  @FieldSource("SAMPLINGS")
  void anAnswerMatchesItsGrammarAndThenStops(Sampling sampling) {
    List<Token> answer = tokens(generation(list, sampling, EOS));
    assertThat(text(answer)).matches(LIST);
    assertThat(answer.getLast().id()).isEqualTo(EOS);
    assertThat(answer.getLast().finish()).isEqualTo(FinishReason.STOP);

    List<Token> ignoringEos = tokens(generation(list, sampling));
    assertThat(text(ignoringEos)).matches(LIST);
    assertThat(ignoringEos.getLast().finish()).isEqualTo(FinishReason.STOP);
  }

  @Test
  void aLargeGrammarWaitsUntilAnotherHasEnded() {
    int large = rules.choice(list, rules.text("!".repeat(6000)));
    List<GenerationEvent> first = Jobs.submit(engine, generation(large, Sampling.GREEDY, EOS));
    engine.work();
    List<GenerationEvent> second = Jobs.submit(engine, generation(large, Sampling.GREEDY, EOS));
    engine.work();

    assertThat(second).isEmpty();
    Jobs.drain(engine);
    assertThat(Jobs.tokens(second)).isNotEmpty().isEqualTo(Jobs.tokens(first));
  }

  @ParameterizedTest
  @FieldSource("SAMPLINGS")
  void guessesChangeNeitherTheTokensNorTheirLogprobs(Sampling sampling) {
    Generation generation =
        new Generation(new AttemptId("test", 0), PROMPT, 100, new int[] {EOS}, sampling, 3)
            .constrained(generation(list, sampling).grammar());
    List<Token> plain = tokens(generation);
    Seer seer = new Seer(0.8);
    seer.show(generation, plain);
    Engine guessing =
        new Engine(
            backend,
            new Speculation(seer, 0.1, 0),
            MODEL.vocabulary(),
            engine.limits(),
            Runnable::run,
            () -> Instant.EPOCH);

    List<GenerationEvent> events = Jobs.submit(guessing, generation);
    Jobs.drain(guessing);

    assertThat(Jobs.tokens(events)).isEqualTo(plain);
    assertThat(guessing.stats().drafts().accepted()).isGreaterThan(plain.size() / 3);
  }

  @Test
  void aStopTokenComesOnlyWhereTheTextMayEndAndAfterMinTokens() {
    int word =
        rules.sequence(rules.text("q"), rules.repeat(rules.range('0', '9'), 2, Grammar.UNBOUNDED));
    IntFunction<List<Token>> answer =
        least ->
            tokens(
                generation(
                    word,
                    new Sampling(
                        0, 0, 1, 0, 0, new Adjustments(0, 0, 1, Map.of(id('7'), 100f), 0, least)),
                    -1,
                    id('7')));
    assertThat(text(answer.apply(0))).matches("q[0-689]{2}");
    assertThat(answer.apply(6)).hasSize(7);
  }

  @Test
  void aThoughtIsClosedAsSoonAsTheGrammarAllows() {
    int thought =
        rules.sequence(rules.repeat(letter, 5, Grammar.UNBOUNDED), rules.text("!?"), item);
    ThinkingBudget budget = new ThinkingBudget(2, List.of(), List.of(id('!'), id('?')), true);
    Adjustments rambling = new Adjustments(0, 0, 1, Map.of(id('a'), 50f), 0, 0, budget);

    assertThat(text(tokens(generation(thought, new Sampling(1, 0, 1, 1, 0, rambling), EOS))))
        .matches("aaaaa!\\?aaaaé?,");
  }

  @Test
  void anAnswerThatObeysAnywayIsUnchanged() {
    Map<Integer, Float> bias = Map.of(id('a'), 50f, id('b'), 50f, id('c'), 50f);
    Generation plain =
        generation(list, new Sampling(3, 2, 0.9f, 1, 0, new Adjustments(0, 0, 1, bias, 0, 0)))
            .constrained(null);
    assertThat(tokens(plain.constrained(rules.build(rules.repeat(letter, 0, Grammar.UNBOUNDED)))))
        .isEqualTo(tokens(plain));
  }

  @Test
  void allowedTokensKeepTheirOddsAndReportTheModelsOwnLogprobs() {
    int digit = rules.range('0', '1');
    // About half of the weight is forbidden.
    Adjustments bias =
        new Adjustments(0, 0, 1, Map.of(id('0'), 60f, id('1'), 60f, id('2'), 64f), 0, 0);
    List<Token> drawn =
        IntStream.range(0, 600)
            .mapToObj(choice ->
                tokens(generation(digit, new Sampling(4, 0, 1, 1, choice, bias)).within(BLOCK + 1))
                    .getFirst())
            .toList();
    float[] logits = firstLogits();
    double odds = 1 / (1 + Math.exp((logits[id('1')] - logits[id('0')]) / 4));

    assertThat(drawn.stream().filter(token -> token.id() == id('0')).count() / 600.0)
        .isCloseTo(odds, within(0.06));
    assertThat(drawn)
        .allSatisfy(token ->
            assertThat(token.logprobs())
                .isEqualTo(new HostSampler(VOCABULARY).logprobs(logits, token.id(), 1)));
  }

  @ParameterizedTest
  @CsvSource({"2, 1, 0", "0, 0.7, 0", "0, 1, 0.6"})
  void theMaskComesBeforeTopKTopPAndMinP(int topK, float topP, float minP) {
    int digit = rules.range('0', '1');
    float[] logits = firstLogits();
    // The model then gives '0' 0.40, the forbidden '2' 0.35 and '1' 0.25.
    Map<Integer, Float> bias = new HashMap<>();
    Map.of('0', 0.40, '2', 0.35, '1', 0.25)
        .forEach((it, odds) -> bias.put(id(it), (float) (60 + Math.log(odds) - logits[id(it)])));
    Adjustments adjustments = new Adjustments(0, 0, 1, bias, minP, 0);

    double share =
        IntStream.range(0, 600)
            .mapToObj(choice -> new Sampling(1, topK, topP, 1, choice, adjustments))
            .map(sampling -> tokens(generation(digit, sampling).within(BLOCK + 1)).getFirst())
            .mapToInt(token -> token.id() == id('0') ? 1 : 0)
            .average()
            .orElseThrow();

    assertThat(share).isCloseTo(0.40 / 0.65, within(0.06));
  }

  @Test
  void anAnswerGoesOnUnchangedFromAnyOfItsTokens() {
    Generation first = generation(list, SAMPLINGS.get(1), EOS);
    List<Token> whole = tokens(first);
    for (int made = 1; made < whole.size(); made += 3) {
      int[] soFar =
          IntStream.concat(Arrays.stream(PROMPT), whole.stream().limit(made).mapToInt(Token::id))
              .toArray();
      assertThat(tokens(first.resume(new AttemptId("test", made), soFar)))
          .isEqualTo(whole.subList(made, whole.size()));
    }
  }

  @Test
  void aHandOffChangesNothing() {
    Generation generation = generation(list, SAMPLINGS.get(1), EOS);
    List<GenerationEvent> events = new ArrayList<>();
    Ticket lent = engine.submit(new Job.Prefill(generation, events::add, _ -> {}));
    drain();
    lent.release();
    Ticket received = engine.submit(new Job.Receive(generation, events::add, _ -> {}));
    drain();
    received.resume(only(Token.class, events).getFirst().id());
    drain();
    assertThat(only(Token.class, events)).isEqualTo(tokens(generation));
  }

  @Test
  void preemptionChangesNothing() {
    List<Generation> crowd =
        IntStream.range(0, 6)
            .mapToObj(choice -> generation(list, new Sampling(1, 0, 1, 1, choice), EOS))
            .toList();
    List<List<GenerationEvent>> answers = crowd.stream().map(this::submit).toList();
    drain();
    assertThat(engine.stats().promptTokensComputed()).as("recomputed").isGreaterThan(6 * BLOCK);
    assertThat(answers.stream().map(events -> only(Token.class, events)))
        .isEqualTo(crowd.stream().map(this::tokens).toList());
  }

  @Test
  void anAnswerThatCannotGoOnFailsAlone() {
    int endless = rules.declare();
    rules.define(endless, rules.choice(letter, rules.sequence(endless, letter)));
    Generation good = generation(list, Sampling.GREEDY, EOS);
    List<GenerationEvent> beside = submit(good);
    List<List<GenerationEvent>> stuck =
        Stream.of(
                generation(endless, Sampling.GREEDY, EOS),
                generation(list, Sampling.GREEDY, id('<')),
                good.resume(new AttemptId("test", 1), Arrays.copyOf(PROMPT, BLOCK + 1)))
            .map(this::submit)
            .toList();
    drain();
    assertThat(stuck)
        .allSatisfy(events ->
            assertThat(only(Failed.class, events))
                .extracting(Failed::cause)
                .containsExactly(Failure.INVALID));
    assertThat(text(only(Token.class, beside))).matches(LIST);
    assertThat(engine.stats().blocks().held()).isZero();
  }

  @Test
  void waitingGrammarsCountAgainstTheQueuesBound() {
    Generation large = generation(rules.text("a".repeat(6000)), Sampling.GREEDY, EOS);
    assertThat(submit(large)).isEmpty();
    assertThat(only(Failed.class, submit(large)))
        .extracting(Failed::cause)
        .containsExactly(Failure.BUSY);
  }

  /** The model's own, for the first token of an answer. */
  private float[] firstLogits() {
    tokens(generation(letter, Sampling.GREEDY).constrained(null).within(BLOCK + 1));
    float[] logits = new float[VOCABULARY];
    backend.readLogits(0, logits);
    return logits;
  }

  private Generation generation(int rule, Sampling sampling, int... stopTokens) {
    return new Generation(new AttemptId("test", 0), PROMPT, 100, stopTokens, sampling, 1)
        .constrained(rules.build(rule));
  }

  private List<GenerationEvent> submit(Generation generation) {
    List<GenerationEvent> events = new ArrayList<>();
    engine.submit(new Job.Generate(generation, events::add));
    return events;
  }

  private void drain() {
    while (engine.work()) {}
  }

  private List<Token> tokens(Generation generation) {
    List<GenerationEvent> events = submit(generation);
    drain();
    return only(Token.class, events);
  }

  private static String text(List<Token> answer) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    answer.stream()
        .filter(token -> token.finish() != FinishReason.STOP)
        .forEach(token -> bytes.writeBytes(MODEL.vocabulary().bytes(token.id())));
    return bytes.toString(UTF_8);
  }

  private static int id(char character) {
    return IntStream.range(0, VOCABULARY)
        .filter(id -> Arrays.equals(MODEL.vocabulary().bytes(id), new byte[] {(byte) character}))
        .findFirst()
        .orElseThrow();
  }
}
