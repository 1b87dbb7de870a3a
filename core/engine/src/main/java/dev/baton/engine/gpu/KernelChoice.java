package dev.baton.engine.gpu;

import dev.baton.device.DeviceException;
import dev.baton.device.Gpu;
import dev.baton.device.Program;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The attention kernels that a GPU runs for one shape: the tuned ones if it takes them, they
 * compile and they agree with their portable twins or, failing that, with the host.
 *
 * @param tuned whether {@code program} uses NVIDIA's own instructions
 * @param hopper the program of Hopper's kernels, if the attention takes them
 * @param fallback why tuned kernels were tried and are not used
 */
record KernelChoice(
    Program program,
    boolean tuned,
    AttentionKernels attention,
    @Nullable Program hopper,
    @Nullable String fallback)
    implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(KernelChoice.class);

  static KernelChoice of(Gpu gpu, AttentionShape shape) {
    if (!gpu.takesTunedKernels()) {
      return compile(gpu, shape, false);
    }
    KernelChoice choice = tunedOrPortable(gpu, shape);
    boolean suited = choice.fallback == null && gpu.isHopper() && HopperAttention.suits(shape);
    return suited ? choice.onHopper(gpu, shape) : choice;
  }

  /** Unchecked. */
  static KernelChoice compile(Gpu gpu, AttentionShape shape, boolean tuned) {
    Program program = gpu.compile(KernelSource.forAttention(shape, tuned));
    return new KernelChoice(program, tuned, AttentionKernels.of(shape, program, tuned), null, null);
  }

  @Override
  public void close() {
    try (Program _ = hopper) {
      program.close();
    }
  }

  private static KernelChoice tunedOrPortable(Gpu gpu, AttentionShape shape) {
    KernelChoice tuned;
    try {
      tuned = compile(gpu, shape, true);
    } catch (DeviceException e) {
      return compile(gpu, shape, false)
          .inPlaceOf("The tuned kernels do not compile: " + e.getMessage());
    }
    KernelChoice portable;
    try {
      portable = compile(gpu, shape, false);
    } catch (DeviceException e) {
      LOG.warn(
          "The tuned kernels go unchecked, since their twins do not compile: {}", e.getMessage());
      return tuned;
    }
    if (AttentionTrial.distance(gpu, tuned.attention, portable.attention)
        <= AttentionTrial.TOLERANCE) {
      portable.close();
      return tuned;
    }
    return settle(gpu, tuned, portable);
  }

  /** A difference does not say which of the two is wrong, so the host does. */
  private static KernelChoice settle(Gpu gpu, KernelChoice tuned, KernelChoice portable) {
    double tunedError = AttentionTrial.error(gpu, tuned.attention);
    if (tunedError <= AttentionTrial.TOLERANCE) {
      portable.close();
      LOG.warn("The portable kernels differ from the tuned ones, which are right and stay in use");
      return tuned;
    }
    tuned.close();
    String why = "are wrong: their attention is %.3g from the host's".formatted(tunedError);
    if (AttentionTrial.error(gpu, portable.attention) <= AttentionTrial.TOLERANCE) {
      return portable.inPlaceOf("The tuned kernels " + why);
    }
    portable.close();
    throw new DeviceException(
        "the tuned kernels %s, and so are their portable twins; try another release of NVRTC or another GPU"
            .formatted(why));
  }

  /** Ampere's kernels, which have passed their own check, are the twins of Hopper's. */
  private KernelChoice onHopper(Gpu gpu, AttentionShape shape) {
    Program own;
    try {
      own = gpu.compile(KernelSource.forHopper(shape));
    } catch (DeviceException e) {
      return inPlaceOf("Hopper's attention does not compile: " + e.getMessage());
    }
    AttentionKernels faster = attention.onHopper(own, gpu.processors());
    double distance = AttentionTrial.distance(gpu, faster, attention);
    if (distance <= AttentionTrial.TOLERANCE) {
      return new KernelChoice(program, tuned, faster, own, null);
    }
    own.close();
    return inPlaceOf("Hopper's attention is wrong: it is %.3g from its twin".formatted(distance));
  }

  private KernelChoice inPlaceOf(String failure) {
    LOG.warn("Using slower kernels; another release of NVRTC may cure this. {}", failure);
    return new KernelChoice(program, tuned, attention, hopper, failure);
  }
}
