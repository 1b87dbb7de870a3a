package dev.baton.bench.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.baton.bench.Report;
import dev.baton.engine.EngineLimits;
import dev.baton.engine.backend.Backend;
import dev.baton.engine.backend.KvLayout;
import dev.baton.engine.backend.KvRegion;
import dev.baton.engine.backend.PendingLogits;
import dev.baton.engine.backend.Samples;
import dev.baton.engine.backend.Slice;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class LatencyBenchTest {
  private final List<List<Slice>> passes = new ArrayList<>();
  private final List<String> notices = new ArrayList<>();

  @Test
  void thePassesAreWhatTheRowsThatThePeersScriptReadsSay() {
    assertThat(measure(512, 5000, 101_000))
        .containsExactly(
            "decode step, batch 1, context 1024",
            "decode step, batch 1, context 100000",
            "decode step, batch 32, context 1024",
            "decode step, batch 128, context 1024",
            "decode step, batch 512, context 512",
            "prefill of 4096 tokens",
            "prefill of 16384 tokens",
            "step that verifies 4 drafts, batch 1");
    assertThat(notices).isEmpty();
    assertSteps(1, 1, 1024);
    assertSteps(1, 1, 100_000);
    assertSteps(32, 32, 1024);
    assertSteps(128, 128, 1024);
    assertSteps(512, 512, 512);
    assertSteps(1 + 4, 1, 1024);
    assertThat(passes.stream().flatMap(List::stream).filter(slice -> slice.length() > 1))
        .as("four rounds of each prompt, in whole chunks")
        .hasSize(4 * (1 + 4))
        .allMatch(slice -> slice.length() == 4096);
  }

  @Test
  void whatDoesNotFitIsShortenedOrLeftOutWithTheReason() {
    assertThat(measure(32, 200, 2048))
        .containsExactly(
            "decode step, batch 1, context 1024",
            "decode step, batch 32, context 256",
            "step that verifies 4 drafts, batch 1");
    assertThat(notices)
        .containsExactly(
            "Left out decode step, batch 512, context 128: a batch on this device has at most 32",
            "Left out decode step, batch 128, context 128: a batch on this device has at most 32",
            "Left out decode step, batch 1, context 100000: it needs 1564 KV blocks and the pool has 200",
            "Left out prefill of 4096 tokens: the model takes at most 2048 tokens",
            "Left out prefill of 16384 tokens: it needs 257 KV blocks and the pool has 200");
  }

  private void assertSteps(int slices, int sequences, int context) {
    List<List<Slice>> steps =
        passes.stream()
            .filter(pass -> pass.size() == slices && pass.getFirst().length() == 1)
            .filter(pass -> Math.abs(pass.getFirst().to() - context) < context / 2)
            .toList();
    assertThat(steps.size()).isCloseTo(TimedEngine.STEPS, within(2));
    List<Slice> middle = steps.get(TimedEngine.MIDDLE_STEP);
    assertThat(middle.getFirst().to()).isCloseTo(context, within(2));
    int blocks = context / 64;
    assertThat(middle.stream().flatMapToInt(it -> Arrays.stream(it.table(0), 0, blocks)).distinct())
        .as("unshared blocks")
        .hasSize(blocks * sequences);
  }

  private List<String> measure(int sequences, int blocks, int length) {
    EngineLimits limits =
        new EngineLimits(
            1000, 4096, sequences, length, sequences, Long.MAX_VALUE, Duration.ofHours(1));
    return new LatencyBench(new Recording(blocks), limits, notices::add)
        .measure().stream().map(Report.Row::name).toList();
  }

  /** Draws each token's position, so the text never repeats itself. */
  private final class Recording implements Backend {
    private final int blocks;

    Recording(int blocks) {
      this.blocks = blocks;
    }

    @Override
    public KvLayout layout() {
      return new KvLayout("none", 64, 1, blocks);
    }

    @Override
    public List<KvRegion> regions() {
      return List.of();
    }

    @Override
    public PendingLogits forward(List<Slice> batch) {
      passes.add(batch.stream().map(Recording::withOwnTable).toList());
      int[] picks =
          batch.stream()
              .filter(slice -> slice.draw() != null)
              .mapToInt(slice -> slice.to() % 1000)
              .toArray();
      return _ -> () -> new Samples(picks);
    }

    /** The engine clears a table when its sequence ends. */
    private static Slice withOwnTable(Slice slice) {
      return new Slice(
          slice.tokens(), slice.from(), slice.to(), slice.table(0).clone(), slice.draw());
    }

    @Override
    public void readLogits(int row, float[] target) {
      throw new UnsupportedOperationException();
    }

    @Override
    public void close() {}
  }
}
