package dev.baton.engine.gpu;

import static java.lang.foreign.ValueLayout.JAVA_FLOAT;

import dev.baton.device.Buffer;
import dev.baton.device.DeviceException;
import dev.baton.device.Gpu;
import dev.baton.device.Multiplier;
import dev.baton.device.Precision;
import dev.baton.device.Product;
import dev.baton.device.Program;
import dev.baton.device.Stream;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What makes a stage's dense products: the vendor's library, behind {@link Gemv} on Hopper if that
 * compiles and agrees with it.
 *
 * @param fallback why {@link Gemv} was tried and is not used
 */
record MultiplierChoice(Multiplier multiplier, @Nullable String fallback) {
  private static final Logger LOG = LoggerFactory.getLogger(MultiplierChoice.class);

  /** The last warp has only some of its terms. */
  private static final int INPUTS = 2 * Gemv.TERMS + 72;

  private static final int OUTPUTS = 64;

  /** Sums are about 11, and one that is rounded to bf16 may differ by a quarter. */
  private static final double TOLERANCE = 0.3;

  static MultiplierChoice of(StagePlan plan, Resources owned) {
    Gpu gpu = plan.gpu();
    Precision precision = plan.precision();
    Multiplier library = owned.add(gpu.newMultiplier());
    return gpu.takesTunedKernels() && gpu.isHopper()
        ? checked(gpu, precision, KernelSource.forGemv(precision, true), library, owned)
        : new MultiplierChoice(library, null);
  }

  static MultiplierChoice checked(
      Gpu gpu, Precision precision, String source, Multiplier library, Resources owned) {
    String failure;
    try {
      Program program = owned.add(gpu.compile(source));
      Gemv gemv = new Gemv(program.kernel("gemv").overlapping(), library);
      if (agree(trial(gpu, precision, gemv), trial(gpu, precision, library))) {
        return new MultiplierChoice(gemv, null);
      }
      failure = "The kernel for products of one row is wrong: it differs from the library";
    } catch (DeviceException e) {
      failure = "The kernel for products of one row does not run: " + e.getMessage();
    }
    LOG.warn("Using slower kernels; another release of NVRTC may cure this. {}", failure);
    return new MultiplierChoice(library, failure);
  }

  private static boolean agree(float[][] ours, float[][] theirs) {
    for (int i = 0; i < ours.length * OUTPUTS; i++) {
      if (!(Math.abs(ours[i / OUTPUTS][i % OUTPUTS] - theirs[i / OUTPUTS][i % OUTPUTS])
          <= TOLERANCE)) {
        return false;
      }
    }
    return true;
  }

  /** A product in 16 bits, and one in 32 to which half of it is added. */
  private static float[][] trial(Gpu gpu, Precision precision, Multiplier multiplier) {
    Noise noise = new Noise(precision);
    Product narrow = new Product(1, INPUTS, OUTPUTS, precision, precision);
    Product wide = new Product(1, INPUTS, OUTPUTS, precision, Precision.F32);
    try (Arena arena = Arena.ofConfined();
        Stream stream = gpu.newStream();
        Buffer input = gpu.allocate(2L * INPUTS);
        Buffer weights = gpu.allocate(2L * INPUTS * OUTPUTS);
        Buffer halves = gpu.allocate(2L * OUTPUTS);
        Buffer floats = gpu.allocate(4L * OUTPUTS)) {
      for (Buffer buffer : new Buffer[] {input, weights, halves}) {
        stream.upload(arena.allocate(buffer.bytes()).copyFrom(noise.of(buffer.bytes())), buffer, 0);
      }
      stream.synchronize();
      multiplier.multiply(stream, narrow, input.address(), weights.address(), halves.address());
      multiplier.multiply(stream, wide, input.address(), weights.address(), floats.address());
      multiplier.accumulate(
          stream, wide, 0.5f, input.address(), weights.address(), floats.address());
      MemorySegment first = arena.allocate(halves.bytes(), Float.BYTES);
      MemorySegment second = arena.allocate(floats.bytes(), Float.BYTES);
      stream.download(halves, 0, first);
      stream.download(floats, 0, second);
      stream.synchronize();
      return new float[][] {noise.widen(first), second.toArray(JAVA_FLOAT)};
    }
  }
}
