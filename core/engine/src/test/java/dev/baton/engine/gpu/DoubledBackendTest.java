package dev.baton.engine.gpu;

import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.device.DeviceKind;
import dev.baton.device.Gpu;
import dev.baton.device.Grid;
import dev.baton.device.HostBuffer;
import dev.baton.device.Precision;
import dev.baton.device.Program;
import dev.baton.device.Stream;
import dev.baton.engine.backend.Agreement;
import dev.baton.engine.backend.Logits;
import dev.baton.engine.backend.Reference;
import dev.baton.engine.backend.Rig;
import dev.baton.engine.backend.SamplingParams;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The portable kernels and HIP's bindings, on the double's 64-lane wavefronts. */
@Tag("slow")
class DoubledBackendTest {
  @AutoClose private final Gpu gpu = GpuDouble.open(DeviceKind.ROCM, 1);

  @ParameterizedTest
  @MethodSource("dev.baton.engine.backend.Reference#models")
  void agreesWithTransformersOverAPoolOfNan(String model) {
    Reference reference = Reference.read(folder(model).resolve("reference.json"));
    try (Rig rig = new Rig(folder(model), gpu, 16, 1)) {
      rig.fillPool((byte) 0xff);

      // The shortest three cross the ends of blocks, tiles and windows.
      List<Reference.Case> cases = reference.cases().subList(0, 3);
      assertThat(Arrays.stream(new Agreement(rig, new Reference(cases)).distances()))
          .hasSize(3)
          .allMatch(distance -> distance <= reference.tolerance());
    }
  }

  @Test
  void eachDrawPicksTheTokenWhoseShareHoldsIt() {
    try (Rig rig = new Rig(folder("llama3"), gpu, 16, 1)) {
      List<SamplingParams> draws =
          IntStream.range(0, 12)
              .mapToObj(
                  i -> new SamplingParams(0.9f, i % 2 * 40, i % 3 == 0 ? 1 : 0.8f, (i + 0.5) / 12))
              .toList();

      int[] picks =
          rig.backend().run(draws.stream().map(draw -> rig.random(1).slice(0, 1, draw)).toList());

      for (int i = 0; i < picks.length; i++) {
        double[] chances = Logits.chances(rig.logits(i), draws.get(i));
        double before = Arrays.stream(chances, 0, picks[i]).sum();
        assertThat(draws.get(i).uniform()).isBetween(before, before + chances[picks[i]]);
      }
    }
  }

  @Test
  void bothNormKernelsGiveTheSameBits() {
    int hidden = 2400;
    try (Program program = gpu.compile(KernelSource.forRows(Precision.BF16, hidden, false));
        Stream stream = gpu.newStream();
        HostBuffer memory = gpu.allocateStaging(8L * hidden)) {
      Random random = new Random(1);
      for (int i = 0; i < hidden; i++) {
        memory.segment().setAtIndex(JAVA_FLOAT, i, random.nextFloat(-1, 1));
      }
      long row = memory.address();
      Grid few = new Grid(1, 1, RowKernels.NORM_THREADS);
      Grid many = new Grid(1, 1, RowKernels.MANY_NORM_THREADS);
      program.kernel("normalize").launch(stream, few, row, 0L, row, 0f, row + 4L * hidden);
      program.kernel("normalize_many").launch(stream, many, row, 0L, row, 0f, row + 6L * hidden);
      stream.synchronize();

      assertThat(memory.segment().asSlice(6L * hidden, 2L * hidden).toArray(JAVA_FLOAT))
          .doesNotContain(0f)
          .isEqualTo(memory.segment().asSlice(4L * hidden, 2L * hidden).toArray(JAVA_FLOAT));
    }
  }

  /** Every f16, the ties between neighbours, and the floats on either side of each tie. */
  @Test
  void f16IsWidenedAndRoundedAsJavaDoes() {
    String source =
        KernelSource.forRows(Precision.F16, 4, false)
            + """
            extern "C" __global__ void convert(float* values) {
              float& value = values[blockIdx.x * blockDim.x + threadIdx.x];
              value = widen(narrow(value));
            }
            """;
    float[] values = new float[4 << 16];
    for (int i = 0; i < values.length; i++) {
      float half = Float.float16ToFloat((short) (i / 4));
      float next = Math.clamp(Float.float16ToFloat((short) (i / 4 + 1)), -0x1p16f, 0x1p16f);
      float tie = (half + next) / 2;
      values[i] = new float[] {half, Math.nextDown(tie), tie, Math.nextUp(tie)}[i % 4];
    }
    try (Program program = gpu.compile(source);
        Stream stream = gpu.newStream();
        HostBuffer memory = gpu.allocateStaging(4L * values.length)) {
      memory.segment().copyFrom(MemorySegment.ofArray(values));
      program
          .kernel("convert")
          .launch(stream, new Grid(values.length / 256, 1, 256), memory.address());
      stream.synchronize();

      for (int i = 0; i < values.length; i++) {
        values[i] = Float.float16ToFloat(Float.floatToFloat16(values[i]));
      }
      assertThat(Arrays.mismatch(memory.segment().toArray(JAVA_FLOAT), values)).isEqualTo(-1);
    }
  }

  static Path folder(String model) {
    return Reference.TESTDATA.resolve("models").resolve(model);
  }
}
