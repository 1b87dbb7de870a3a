package dev.baton.engine.gpu;

import dev.baton.device.DeviceException;
import dev.baton.device.Gpu;
import dev.baton.device.Program;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The kernels that a GPU runs: the tuned ones if it takes them, they compile and they agree with
 * their portable twins or, failing that, with the host.
 *
 * @param fallback why the tuned ones were tried and are not used
 */
record KernelChoice(Program program, @Nullable String fallback) implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(KernelChoice.class);

  static KernelChoice of(Gpu gpu, Shape shape) {
    String portableSource = KernelSource.of(shape, false);
    if (!gpu.takesTunedKernels()) {
      return new KernelChoice(gpu.compile(portableSource), null);
    }
    Program tuned;
    try {
      tuned = gpu.compile(KernelSource.of(shape, true));
    } catch (DeviceException e) {
      return fallBack(gpu.compile(portableSource), "do not compile: " + e.getMessage());
    }
    Program portable;
    try {
      portable = gpu.compile(portableSource);
    } catch (DeviceException e) {
      LOG.warn(
          "The tuned kernels go unchecked, since their twins do not compile: {}", e.getMessage());
      return new KernelChoice(tuned, null);
    }
    if (AttentionTrial.distance(gpu, shape, tuned, portable) <= AttentionTrial.TOLERANCE) {
      portable.close();
      return new KernelChoice(tuned, null);
    }
    return settle(gpu, shape, tuned, portable);
  }

  @Override
  public void close() {
    program.close();
  }

  /** A difference does not say which of the two is wrong, so the host does. */
  private static KernelChoice settle(Gpu gpu, Shape shape, Program tuned, Program portable) {
    double tunedError = AttentionTrial.error(gpu, shape, tuned);
    if (tunedError <= AttentionTrial.TOLERANCE) {
      portable.close();
      LOG.warn("The portable kernels differ from the tuned ones, which are right and stay in use");
      return new KernelChoice(tuned, null);
    }
    tuned.close();
    String why = "are wrong: their attention is %.3g from the host's".formatted(tunedError);
    if (AttentionTrial.error(gpu, shape, portable) <= AttentionTrial.TOLERANCE) {
      return fallBack(portable, why);
    }
    portable.close();
    throw new DeviceException(
        "the tuned kernels %s, and so are their portable twins; try another release of NVRTC or another GPU"
            .formatted(why));
  }

  private static KernelChoice fallBack(Program portable, String why) {
    LOG.warn(
        "Using the slower portable kernels; another release of NVRTC may cure this. The tuned ones {}",
        why);
    return new KernelChoice(portable, why);
  }
}
