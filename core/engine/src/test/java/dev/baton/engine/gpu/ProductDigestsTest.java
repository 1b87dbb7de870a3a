package dev.baton.engine.gpu;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.device.DeviceKind;
import dev.baton.device.Gpu;
import dev.baton.device.Multiplier;
import dev.baton.device.Precision;
import dev.baton.device.Program;
import dev.baton.device.Stream;
import dev.baton.engine.gpu.Slab.Span;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

class ProductDigestsTest {
  private static final int ROWS = 3;
  private static final int WIDTH = 64;

  @Test
  void aProductRepeatsItsDigestsAndOneThatIsOffInTheLastBitDoesNot() {
    try (Gpu gpu = GpuDouble.open(DeviceKind.ROCM, 0);
        Resources owned = new Resources()) {
      Slab slab = new Slab();
      Span matrix = slab.reserve(2L * WIDTH * WIDTH);
      Gemm gemm =
          new Projection(Precision.BF16, matrix, null, WIDTH, WIDTH)
              .addedTo(slab.reserve(2L * ROWS * WIDTH), 1, slab.reserve(4L * ROWS * WIDTH));
      owned.add(slab.allocate(gpu));
      Stream stream = owned.add(gpu.newStream());
      stream.upload(new Noise(Precision.BF16).of(2L * WIDTH * WIDTH), matrix.buffer(), 0);
      Multiplier library = owned.add(gpu.newMultiplier());
      Program program = owned.add(gpu.compile(KernelSource.forRows(Precision.BF16, WIDTH, false)));
      ProductDigests digests = owned.add(new ProductDigests(gpu, program, stream, ROWS));
      Function<Float, List<Integer>> scaledBy =
          scale ->
              digests.of(
                  gemm,
                  ROWS,
                  () ->
                      library.accumulate(
                          stream,
                          gemm.product(ROWS),
                          scale,
                          gemm.input().address(),
                          matrix.address(),
                          gemm.output().address()));

      List<Integer> right = scaledBy.apply(1f);

      assertThat(right).hasSize(ROWS).doesNotHaveDuplicates().isEqualTo(scaledBy.apply(1f));
      assertThat(scaledBy.apply(Math.nextUp(1f))).doesNotContainAnyElementsOf(right);
    }
  }
}
