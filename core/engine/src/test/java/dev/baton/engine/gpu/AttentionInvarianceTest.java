package dev.baton.engine.gpu;

import static dev.baton.device.Precision.BF16;
import static dev.baton.device.Precision.F16;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.device.DeviceKind;
import dev.baton.device.Gpu;
import dev.baton.engine.gpu.AttentionPlanner.Run;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.FieldSource;

/** A token's attention has the same bits in a prompt, in chunks, decoded, alone and split. */
@Tag("slow")
class AttentionInvarianceTest {
  /** Llama-3.1-8B's, Llama-3.2-1B's, Qwen2.5-7B's and Gemma-3-12B's, and then awkward ones. */
  static final List<AttentionShape> SHAPES =
      List.of(
          Shapes.of(BF16, 2, 32, 8, 128, 64),
          Shapes.of(BF16, 2, 32, 8, 64, 64),
          Shapes.of(BF16, 2, 28, 4, 128, 16),
          Shapes.of(BF16, 2, 16, 8, 256, 64),
          Shapes.windowed(Shapes.of(BF16, 2, 16, 8, 256, 16), 1024),
          Shapes.windowed(Shapes.of(F16, 1, 3, 3, 128, 256), 37),
          Shapes.windowed(Shapes.of(F16, 1, 71, 1, 64, 32), 700),
          Shapes.of(F16, 1, 24, 2, 80, 16),
          Shapes.fromSecondPosition(Shapes.of(BF16, 1, 8, 2, 128, 16)));

  private static final int SOUND_BLOCKS = 11;

  @ParameterizedTest
  @CsvSource({"true, 0", "true, 70", "false, 0", "false, 70"})
  void onTheDouble(boolean tuned, int window) {
    AttentionShape full = Shapes.of(BF16, 1, 3, 1, 64, 16);
    AttentionShape shape = window == 0 ? full : Shapes.windowed(full, window);
    try (Gpu gpu = GpuDouble.open(DeviceKind.CUDA, 0);
        KernelChoice choice = KernelChoice.compile(gpu, shape, tuned)) {
      new Tokens(gpu, choice.attention(), 510, 515).assertInvariant(3);
    }
  }

  @Tag("gpu")
  @ParameterizedTest
  @FieldSource("SHAPES")
  void onARealGpuWithEachSetOfKernels(AttentionShape shape) {
    try (Gpu gpu = GpuBackendTest.openNvidia("tuned");
        KernelChoice best = KernelChoice.of(gpu, shape);
        KernelChoice ampere = KernelChoice.compile(gpu, shape, true);
        KernelChoice portable = KernelChoice.compile(gpu, shape, false)) {
      assertThat(best.fallback()).isNull();
      for (KernelChoice choice : List.of(best, ampere, portable)) {
        new Tokens(gpu, choice.attention(), 1, 300).assertInvariant(7, 128);
        new Tokens(gpu, choice.attention(), 1950, 2203).assertInvariant(2, 100);
      }
      new Tokens(gpu, best.attention(), 69_620, 69_650).assertInvariant(11);
    }
  }

  /** Positions [from, to) of one sequence. What none of them may read is NaN. */
  private record Tokens(Gpu gpu, AttentionKernels kernels, int from, int to) {
    void assertInvariant(int... chunkSizes) {
      MadeUpAttention attention = madeUp();
      List<Run> prompt = chunks(to - from);
      List<Run> decoded = chunks(1);
      float[] expected = attention.run(gpu, kernels, plan(prompt, false));
      assertThat(attention.error(List.of(decoded.getLast()), expected))
          .as("%s", this)
          .isBetween(0.0, AttentionTrial.TOLERANCE / 2);
      assertThat(IntStream.range(0, expected.length).filter(i -> Float.isNaN(expected[i])))
          .isEmpty();

      List<AttentionPlan> plans =
          new ArrayList<>(List.of(plan(prompt, true), plan(decoded, false), plan(decoded, true)));
      Arrays.stream(chunkSizes).forEach(size -> plans.add(planner().plan(chunks(size))));
      for (int i = 0; i < plans.size(); i++) {
        assertThat(Arrays.mismatch(attention.run(gpu, kernels, plans.get(i)), expected))
            .as("the first difference in plan %d of %s", i, this)
            .isEqualTo(-1);
      }
      float[] alone = attention.run(gpu, kernels, planner().padded(decoded.subList(0, 1), 4));
      int width = kernels.shape().queryWidth();
      assertThat(Arrays.copyOf(alone, width))
          .as("%s", this)
          .isEqualTo(Arrays.copyOf(expected, width));
    }

    private List<Run> chunks(int size) {
      return IntStream.iterate(from, start -> start < to, start -> start + size)
          .mapToObj(start -> new Run(start - from, start, Math.min(start + size, to), 0))
          .toList();
    }

    /** With every tile whole, or split at every segment. */
    private AttentionPlan plan(List<Run> runs, boolean split) {
      AttentionPlan plan =
          new AttentionPlan(Segments.of(kernels.shape()), split ? Integer.MAX_VALUE : 0);
      runs.forEach(run -> planner().tiles(run).forEach(tile -> plan.split(run.kind(), tile, 1)));
      return plan;
    }

    private AttentionPlanner planner() {
      return kernels.planner(gpu.processors());
    }

    /** Block 0 stands for those behind the window, and block 1 is the sequence's last. */
    private MadeUpAttention madeUp() {
      AttentionShape shape = kernels.shape();
      Noise noise = new Noise(shape.precision());
      List<MemorySegment> blocks =
          Stream.generate(() -> noise.of(shape.layerBytes())).limit(2 + SOUND_BLOCKS).toList();
      int firstPlace = shape.firstVisible(from) / shape.blockSize();
      int lastPlace = (to - 1) / shape.blockSize();
      long rowBytes = (long) shape.headDim() * Short.BYTES;
      blocks.getFirst().fill((byte) -1);
      blocks
          .get(1)
          .elements(
              MemoryLayout.sequenceLayout(shape.blockSize() * rowBytes, ValueLayout.JAVA_BYTE))
          .forEach(head ->
              head.asSlice((to - lastPlace * shape.blockSize()) * rowBytes).fill((byte) -1));
      int[] table =
          IntStream.rangeClosed(0, lastPlace)
              .map(place ->
                  place < firstPlace
                      ? 0
                      : place == lastPlace ? 1 : 2 + noise.random().nextInt(SOUND_BLOCKS))
              .toArray();
      return new MadeUpAttention(shape, noise.of((to - from) * shape.qkvBytes()), blocks, table);
    }

    @Override
    public String toString() {
      return "%s over [%d, %d)".formatted(kernels.tuning(), from, to);
    }
  }
}
