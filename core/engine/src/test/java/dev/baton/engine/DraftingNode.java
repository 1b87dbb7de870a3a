package dev.baton.engine;

import dev.baton.device.Buffer;
import dev.baton.device.Device;
import dev.baton.device.DeviceKind;
import dev.baton.device.Stream;
import dev.baton.engine.backend.Backend;
import dev.baton.engine.backend.BackendSettings;
import dev.baton.engine.backend.KvRegion;
import dev.baton.engine.backend.Rig;
import dev.baton.engine.draft.DraftRequest;
import dev.baton.engine.draft.Drafter;
import dev.baton.engine.draft.Progress;
import dev.baton.engine.draft.Speculation;
import dev.baton.engine.stage.Placement;
import dev.baton.engine.stage.Split;
import dev.baton.model.ModelFolder;
import dev.baton.model.Weights;
import dev.baton.model.hub.Hub;
import dev.baton.protocol.BlockRun;
import dev.baton.protocol.Generation;
import dev.baton.protocol.GenerationEvent;
import dev.baton.protocol.GenerationEvent.Token;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * An engine over the tiny model that has drafters, with every byte of its pool first set to NaN.
 */
final class DraftingNode implements AutoCloseable {
  static final Path FOLDERS = Path.of(System.getProperty("baton.root"), "testdata/drafters");
  static final ModelFolder MODEL = ModelFolder.open(FOLDERS.resolve("model"));
  static final int BLOCK = 16;

  /** For four, a pass is under two blocks and no multiple of one, so that chunks end anywhere. */
  private static final int ROWS_PER_SEQUENCE = 6;

  private static final int MAX_LENGTH = 192;
  static final Weights WEIGHTS = MODEL.mapWeights();

  /** Each draft so far: its position, and then its guesses. */
  final List<List<Integer>> drafts = new ArrayList<>();

  final Engine engine;
  final Backend backend;
  private final @Nullable Speculation speculation;

  /** The drafter is ngram, a folder beside the model, or blank for none. */
  DraftingNode(String drafter, int blocks) {
    this(drafter, blocks, Split.parse("", ""));
  }

  DraftingNode(String drafter, int blocks, Split split) {
    this(drafter, blocks, split.place(split.open(DeviceKind.CPU, 0), MODEL.config().layers()));
  }

  DraftingNode(String drafter, int blocks, List<Placement> stages) {
    this(drafter, blocks, stages, 4);
  }

  /** The devices stay the caller's. */
  DraftingNode(String drafter, int blocks, List<Placement> stages, int sequences) {
    this(WEIGHTS, drafter, blocks, stages, sequences);
  }

  /** With a copy of the model's weights, which stay the caller's. */
  DraftingNode(Weights weights, String drafter, int blocks, List<Placement> stages, int sequences) {
    this(MODEL, weights, drafter, blocks, stages, sequences);
  }

  /** With another model. */
  DraftingNode(
      ModelFolder model,
      Weights weights,
      String drafter,
      int blocks,
      List<Placement> stages,
      int sequences) {
    int chunk = ROWS_PER_SEQUENCE * sequences;
    Device device = stages.getFirst().device();
    BackendSettings settings =
        new BackendSettings(BLOCK, blocks, 1, chunk, sequences, MAX_LENGTH, 1);
    Optional<DrafterChoice> choice =
        choose(drafter.matches("ngram|") ? drafter : FOLDERS.resolve(drafter).toString(), model);
    backend =
        Backends.open(
            weights,
            stages,
            choice.map(one -> one.makeRoom(settings, weights, stages.getFirst())).orElse(settings));
    speculation = choice.map(one -> one.open(backend, weights, device, settings)).orElse(null);
    int maxLength = Math.min(MAX_LENGTH, blocks * BLOCK);
    EngineLimits limits =
        new EngineLimits(
            model.config().vocabSize(),
            chunk,
            sequences,
            maxLength,
            64,
            10_000,
            Duration.ofHours(1));
    // Guesses are made out to be almost free, so that every drafter drafts at length.
    Speculation watched =
        speculation == null ? null : new Speculation(new Watched(speculation.drafter()), 0.02, 0);
    engine =
        new Engine(
            backend, watched, model.vocabulary(), limits, Runnable::run, () -> Instant.EPOCH);
    engine.regions().forEach(region -> Rig.fill(region, (byte) 0xff));
  }

  static Optional<DrafterChoice> choose(String name) {
    return choose(name, MODEL);
  }

  private static Optional<DrafterChoice> choose(String name, ModelFolder model) {
    return DrafterChoice.of(
        name, model, Hub.fromEnvironment(Map.of("HF_HUB_OFFLINE", "1")), (_, _, _) -> {});
  }

  List<Token> run(Generation generation) {
    List<GenerationEvent> events = Jobs.submit(engine, generation);
    Jobs.drain(engine);
    return Jobs.tokens(events);
  }

  /** Has the lender make the next token, copies the whole blocks that are lacking, and goes on. */
  List<Token> pullFrom(DraftingNode lender, Generation generation, RetryContext retry) {
    return Jobs.handOff(
        lender.engine, engine, generation, retry, (lent, own) -> copy(lender, lent, own));
  }

  private void copy(DraftingNode lender, BlockRun lent, BlockRun reserved) {
    for (int i = 0; i < engine.regions().size(); i++) {
      if (engine.regions().get(i).group() != lent.group()) {
        continue;
      }
      Buffer target = engine.regions().get(i).buffer();
      long bytes = engine.regions().get(i).blockBytes();
      try (Stream stream = target.device().newStream()) {
        for (int index = Math.max(lent.first(), reserved.first()); index < lent.end(); index++) {
          stream.copy(
              lender.engine.regions().get(i).buffer(),
              lent.block(index) * bytes,
              target,
              reserved.block(index) * bytes,
              bytes);
        }
        stream.synchronize();
      }
    }
  }

  @Override
  public void close() {
    if (speculation != null) {
      speculation.close();
    }
    backend.close();
  }

  private final class Watched implements Drafter {
    private final Drafter real;

    Watched(Drafter real) {
      this.real = real;
    }

    @Override
    public int[] draft(List<DraftRequest> requests) {
      int[] counts = real.draft(requests);
      for (int i = 0; i < counts.length; i++) {
        DraftRequest request = requests.get(i);
        IntStream guesses =
            Arrays.stream(request.tokens(), request.length(), request.length() + counts[i]);
        drafts.add(IntStream.concat(IntStream.of(request.length()), guesses).boxed().toList());
      }
      return counts;
    }

    @Override
    public void follow(List<Progress> batch) {
      real.follow(batch);
    }

    @Override
    public List<KvRegion> regions() {
      return real.regions();
    }
  }
}
