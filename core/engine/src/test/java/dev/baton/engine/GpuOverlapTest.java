package dev.baton.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.baton.device.Device;
import dev.baton.device.DeviceKind;
import dev.baton.device.Devices;
import dev.baton.engine.backend.Backend;
import dev.baton.engine.backend.KvLayout;
import dev.baton.engine.backend.KvRegion;
import dev.baton.engine.backend.PendingLogits;
import dev.baton.engine.backend.Rig;
import dev.baton.engine.backend.Slice;
import dev.baton.engine.gpu.GpuDouble;
import dev.baton.model.ModelFolder;
import dev.baton.protocol.Adjustments;
import dev.baton.protocol.AttemptId;
import dev.baton.protocol.Generation;
import dev.baton.protocol.GenerationEvent;
import dev.baton.protocol.Sampling;
import dev.baton.protocol.grammar.Grammar;
import dev.baton.protocol.grammar.Rules;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * An engine whose steps overlap, against one whose back end does not let them. Chunks of prompts,
 * scored or not, follow passes in flight, beside streams with every kind of rule.
 */
@Tag("slow")
class GpuOverlapTest {
  private static final Path MODEL =
      Path.of(System.getProperty("baton.root"), "testdata/models/llama3");
  private static final int RELEASE_STEP = 3;
  private static final int ARRIVAL_STEP = 6;

  private record Told(int sequence, GenerationEvent event) {}

  @Test
  void overlappingChangesNoTokenOnTheDouble() {
    try (Device gpu = GpuDouble.open(DeviceKind.ROCM, 1)) {
      compare(gpu, 3, 10);
    }
  }

  @Test
  @Tag("gpu")
  void overlappingChangesNoTokenOnThisHost() {
    assumeTrue(Devices.best() != DeviceKind.CPU, "needs a GPU");
    try (Device gpu = Devices.open(Devices.best(), 0)) {
      compare(gpu, 24, 100);
    }
  }

  private static void compare(Device gpu, int sequences, int shortest) {
    try (Rig rig = new Rig(MODEL, gpu, 16, 1)) {
      rig.fillPool((byte) 0xff);
      List<Told> overlapped = new Run(rig.backend(), sequences, shortest).play();
      List<Told> inTurn = new Run(new InTurn(rig.backend()), sequences, shortest).play();

      // The pass that was in flight at the release made a token that nobody was told.
      inTurn.remove(inTurn.stream().filter(told -> told.sequence == 0).toList().getLast());
      assertThat(overlapped).hasSizeGreaterThan(sequences * shortest).isEqualTo(inTurn);
    }
  }

  private record InTurn(Backend backend) implements Backend {
    @Override
    public KvLayout layout() {
      return backend.layout();
    }

    @Override
    public List<KvRegion> regions() {
      return backend.regions();
    }

    @Override
    public PendingLogits forward(List<Slice> batch) {
      return backend.forward(batch);
    }

    @Override
    public void readLogits(int row, float[] target) {
      backend.readLogits(row, target);
    }

    @Override
    public void close() {}
  }

  private static final class Run {
    final List<Told> told = new ArrayList<>();
    final Engine engine;
    final int sequences;
    final int shortest;
    int step;

    Run(Backend backend, int sequences, int shortest) {
      EngineLimits limits =
          new EngineLimits(
              TinyEngine.VOCABULARY,
              sequences + 13,
              Rig.MAX_SEQUENCES,
              256,
              64,
              10_000,
              Duration.ofHours(1));
      engine =
          new Engine(
              backend,
              ModelFolder.open(MODEL).vocabulary(),
              limits,
              Runnable::run,
              () -> Instant.EPOCH);
      this.sequences = sequences;
      this.shortest = shortest;
    }

    List<Told> play() {
      List<Ticket> tickets = IntStream.range(0, sequences).mapToObj(this::submit).toList();
      while (engine.work()) {
        step++;
        if (step == RELEASE_STEP) {
          tickets.getFirst().release();
        } else if (step == ARRIVAL_STEP) {
          submit(sequences);
        }
      }
      assertThat(engine.stats().blocks().held()).isZero();
      return told;
    }

    /** The older end sooner, so that the rest change rows. */
    private Ticket submit(int sequence) {
      Rules rules = new Rules(_ -> {});
      int word = rules.sequence(rules.repeat(rules.range('a', 'z'), 1, 3), rules.text(" "));
      Grammar words = rules.build(rules.repeat(word, 0, Grammar.UNBOUNDED));
      Adjustments adjustments =
          AdjustmentsTest.RULES.reversed().get(sequence % AdjustmentsTest.RULES.size());
      Generation generation =
          new Generation(
                  new AttemptId("test-" + sequence, 0),
                  new Random(sequence).ints(12, 0, TinyEngine.VOCABULARY).toArray(),
                  shortest + sequence,
                  new int[0],
                  new Sampling(1, 0, 1, sequence, 0, adjustments),
                  sequence % 3 == 1 ? 2 : null)
              .constrained(sequence % 2 == 1 ? words : null);
      return engine.submit(
          new Job.Generate(
              sequence % 3 == 2 ? generation.scoringPrompt(2, generation.maxTokens()) : generation,
              event -> {
                if (!(event instanceof GenerationEvent.Started)) {
                  told.add(new Told(sequence, event));
                }
              }));
    }
  }
}
