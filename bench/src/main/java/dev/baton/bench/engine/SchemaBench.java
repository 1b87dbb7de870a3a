package dev.baton.bench.engine;

import dev.baton.bench.Report;
import dev.baton.device.Device;
import dev.baton.device.DeviceKind;
import dev.baton.device.Devices;
import dev.baton.engine.Backends;
import dev.baton.engine.Engine;
import dev.baton.engine.EngineLimits;
import dev.baton.engine.Job;
import dev.baton.engine.backend.Backend;
import dev.baton.engine.backend.BackendSettings;
import dev.baton.model.ModelFolder;
import dev.baton.model.Weights;
import dev.baton.protocol.AttemptId;
import dev.baton.protocol.Generation;
import dev.baton.protocol.GenerationEvent;
import dev.baton.protocol.GenerationEvent.Token;
import dev.baton.protocol.Sampling;
import dev.baton.protocol.grammar.Grammar;
import dev.baton.text.schema.GrammarBuilder;
import dev.baton.text.schema.SchemaLimits;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/** What a JSON Schema adds to an engine's time per token. */
public final class SchemaBench {
  private static final String QUESTION =
      "Describe three well-known books as a JSON object. For each, give its title, author, year, genre, rating and a short summary.";
  private static final int ANSWER_TOKENS = 128;
  private static final int MAX_LENGTH = 512;
  private static final int BATCH = 8;
  private static final int BLOCK_SIZE = 64;

  private final Engine engine;
  private final int[] prompt;
  private final int[] stopTokens;

  /** The mean time of the steps after the first token, and the length of each answer. */
  private record Run(double millisPerStep, int[] lengths) {}

  private SchemaBench(Engine engine, ModelFolder model) {
    this.engine = engine;
    prompt = Questions.encode(model, QUESTION);
    stopTokens = model.eosTokens().stream().mapToInt(Integer::intValue).toArray();
  }

  /** Runs on the first device of the kind. {@code threads} matters only on the CPU. */
  public static Report run(ModelFolder model, DeviceKind kind, int threads, int rounds) {
    BackendSettings settings =
        new BackendSettings(
            BLOCK_SIZE,
            BATCH * MAX_LENGTH / BLOCK_SIZE,
            0.9,
            MAX_LENGTH,
            BATCH,
            MAX_LENGTH,
            threads);
    EngineLimits limits =
        new EngineLimits(
            model.config().vocabSize(),
            MAX_LENGTH,
            BATCH,
            MAX_LENGTH,
            BATCH,
            Long.MAX_VALUE,
            Duration.ofHours(1));
    try (Weights weights = model.mapWeights();
        Device device = Devices.open(kind, 0);
        Backend backend = Backends.open(weights, device, settings)) {
      SchemaBench bench =
          new SchemaBench(
              new Engine(
                  backend, model.vocabulary(), limits, Runnable::run, InstantSource.system()),
              model);
      GrammarBuilder builder = new GrammarBuilder(SchemaLimits.DEFAULT);
      Grammar grammar =
          builder.build(
              builder.json(
                  JsonMapper.shared()
                      .readTree(SchemaBench.class.getResourceAsStream("books.schema.json"))));
      String title =
          "Structured output: %s, %d token ids, on %s"
              .formatted(model.config().architecture(), limits.vocabSize(), device.name());
      return new Report(
          title,
          Stream.of(1, BATCH)
              .flatMap(batch -> bench.compare(grammar, batch, rounds).stream())
              .toList());
    }
  }

  /** Each round has seeds of its own, so it meets states that the cache lacks. One warms up. */
  private List<Report.Row> compare(Grammar grammar, int batch, int rounds) {
    double[] plain = new double[rounds];
    double[] held = new double[rounds];
    double[] added = new double[rounds];
    for (int round = -1; round < rounds; round++) {
      Run with =
          answer(grammar, IntStream.generate(() -> ANSWER_TOKENS).limit(batch).toArray(), round);
      Run without = answer(null, with.lengths, round);
      if (round >= 0) {
        plain[round] = without.millisPerStep;
        held[round] = with.millisPerStep;
        added[round] = 100 * (with.millisPerStep / without.millisPerStep - 1);
      }
    }
    return List.of(
        Report.Row.median("batch %d, plain".formatted(batch), plain, "ms/token"),
        Report.Row.median("batch %d, with a schema".formatted(batch), held, "ms/token"),
        Report.Row.median("batch %d, added".formatted(batch), added, "%"));
  }

  /** Plain answers have no stop token, so that they are as long as those they are compared with. */
  private Run answer(@Nullable Grammar grammar, int[] maxTokens, int seed) {
    int[] lengths = new int[maxTokens.length];
    for (int index = 0; index < maxTokens.length; index++) {
      int choice = index;
      Sampling sampling = new Sampling(0.7f, 0, 0.9f, seed, choice);
      Generation generation =
          new Generation(
              new AttemptId("bench-" + choice, 0),
              prompt,
              maxTokens[choice],
              grammar == null ? new int[0] : stopTokens,
              sampling,
              null);
      engine.submit(
          new Job.Generate(
              generation.constrained(grammar), event -> lengths[choice] += tokensIn(event)));
    }
    while (Arrays.stream(lengths).anyMatch(length -> length == 0)) {
      engine.work();
    }
    long start = System.nanoTime();
    int steps = 0;
    while (engine.work()) {
      steps++;
    }
    return new Run((System.nanoTime() - start) / 1e6 / steps, lengths);
  }

  private static int tokensIn(GenerationEvent event) {
    if (event instanceof GenerationEvent.Failed failed) {
      throw new IllegalStateException(failed.message());
    }
    return event instanceof Token ? 1 : 0;
  }
}
