package dev.baton.bench.engine;

import static java.util.Objects.requireNonNull;

import dev.baton.bench.Report;
import dev.baton.device.Device;
import dev.baton.device.DeviceKind;
import dev.baton.device.Devices;
import dev.baton.engine.Backends;
import dev.baton.engine.DrafterChoice;
import dev.baton.engine.Engine;
import dev.baton.engine.EngineLimits;
import dev.baton.engine.Job;
import dev.baton.engine.backend.Backend;
import dev.baton.engine.backend.BackendSettings;
import dev.baton.engine.draft.Speculation;
import dev.baton.engine.stage.Layers;
import dev.baton.engine.stage.Placement;
import dev.baton.model.ModelFolder;
import dev.baton.model.Vocabulary;
import dev.baton.model.Weights;
import dev.baton.protocol.AttemptId;
import dev.baton.protocol.Drafts;
import dev.baton.protocol.Generation;
import dev.baton.protocol.GenerationEvent;
import dev.baton.protocol.Sampling;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.json.JsonMapper;

/**
 * Tokens per second of one answer at a time, with a drafter and without. The two take turns on one
 * back end, and every answer is timed from its first token.
 */
public final class SpeculationBench {
  private static final int ANSWER_TOKENS = 128;
  private static final int MAX_LENGTH = 1024;
  private static final int BLOCK_SIZE = 64;

  /** Tokens after an answer's first, and the time that they took. */
  private record Run(List<Integer> tokens, long nanos) {}

  private final ModelFolder model;
  private final Engine plain;
  private final Engine guessing;
  private int requests;

  private SpeculationBench(ModelFolder model, Backend backend, Speculation speculation) {
    this.model = model;
    EngineLimits limits =
        new EngineLimits(
            model.config().vocabSize(),
            MAX_LENGTH,
            1,
            MAX_LENGTH,
            1,
            Long.MAX_VALUE,
            Duration.ofHours(1));
    plain = new Engine(backend, limits, Runnable::run, InstantSource.system());
    guessing =
        new Engine(
            backend, speculation, Vocabulary.EMPTY, limits, Runnable::run, InstantSource.system());
  }

  /** Runs on the first device of the kind. {@code threads} matters only on the CPU. */
  public static List<Report.Row> run(
      ModelFolder model, DrafterChoice drafter, DeviceKind kind, int threads, int rounds) {
    BackendSettings settings =
        new BackendSettings(
            BLOCK_SIZE, MAX_LENGTH / BLOCK_SIZE, 0.9, MAX_LENGTH, 1, MAX_LENGTH, threads);
    try (Weights weights = model.mapWeights();
        Device device = Devices.open(kind, 0);
        Backend backend =
            Backends.open(
                weights,
                device,
                drafter.makeRoom(
                    settings,
                    weights,
                    new Placement(device, Layers.all(model.config().layers()))));
        Speculation speculation = drafter.open(backend, weights, device, settings)) {
      SpeculationBench bench = new SpeculationBench(model, backend, speculation);
      // Greedy answers of a small model run in loops, which would be something to guess.
      return Stream.concat(
              bench.compare("editing", 0, rounds), bench.compare("inventing", 1, rounds))
          .toList();
    }
  }

  /** A round is each of the task's prompts, both ways. One more warms up. */
  private Stream<Report.Row> compare(String task, float temperature, int rounds) {
    List<int[]> prompts = prompts(task);
    double[] without = new double[rounds];
    double[] with = new double[rounds];
    Drafts before = drafts();
    int unlike = 0;
    for (int round = -1; round < rounds; round++) {
      Sampling sampling = new Sampling(temperature, 0, 1, round, 0);
      List<Run> plainRuns = new ArrayList<>();
      List<Run> guessedRuns = new ArrayList<>();
      for (int[] prompt : round < 0 ? prompts.subList(0, 1) : prompts) {
        plainRuns.add(answer(plain, prompt, sampling));
        guessedRuns.add(answer(guessing, prompt, sampling));
        unlike += plainRuns.getLast().tokens.equals(guessedRuns.getLast().tokens) ? 0 : 1;
      }
      without[Math.max(0, round)] = rate(plainRuns);
      with[Math.max(0, round)] = rate(guessedRuns);
    }
    double[] gains = IntStream.range(0, rounds).mapToDouble(i -> with[i] / without[i]).toArray();
    long drafted = drafts().drafted() - before.drafted();
    long accepted = drafts().accepted() - before.accepted();
    return Stream.of(
        Report.Row.median(task + ", plain", without, "tokens/s"),
        Report.Row.median(task + ", speculating", with, "tokens/s"),
        Report.Row.median(task + ", gain", gains, "times"),
        new Report.Row(
            task + ", accepted",
            100.0 * accepted / Math.max(1, drafted),
            "%",
            "of %d guesses; %d answers differ".formatted(drafted, unlike)));
  }

  /** Each has a salt of its own, since neither engine knows what the other has written. */
  private Run answer(Engine engine, int[] prompt, Sampling sampling) {
    String id = "bench-" + requests++;
    int[] stopTokens = model.eosTokens().stream().mapToInt(Integer::intValue).toArray();
    Generation generation =
        new Generation(new AttemptId(id, 0), prompt, ANSWER_TOKENS, stopTokens, sampling, null);
    List<Integer> tokens = new ArrayList<>();
    engine.submit(
        new Job.Generate(
            generation.salted(id),
            event -> {
              if (event instanceof GenerationEvent.Failed failed) {
                throw new IllegalStateException(failed.message());
              } else if (event instanceof GenerationEvent.Token token) {
                tokens.add(token.id());
              }
            }));
    while (tokens.isEmpty()) {
      engine.work();
    }
    long start = System.nanoTime();
    while (engine.work()) {}
    return new Run(tokens.subList(1, tokens.size()), System.nanoTime() - start);
  }

  private List<int[]> prompts(String task) {
    return JsonMapper.shared()
        .readTree(SpeculationBench.class.getResourceAsStream("speculation-prompts.json"))
        .required(task)
        .valueStream()
        .map(question -> Questions.encode(model, question.asString()))
        .toList();
  }

  private Drafts drafts() {
    return requireNonNull(guessing.stats().drafts());
  }

  private static double rate(List<Run> runs) {
    return 1e9
        * runs.stream().mapToInt(run -> run.tokens.size()).sum()
        / runs.stream().mapToLong(Run::nanos).sum();
  }
}
