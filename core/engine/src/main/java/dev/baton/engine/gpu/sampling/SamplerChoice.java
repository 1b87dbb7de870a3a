package dev.baton.engine.gpu.sampling;

import dev.baton.device.DeviceException;
import dev.baton.device.Gpu;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The sampler that a GPU runs: the tuned one if it takes that, it compiles and it agrees with its
 * portable twin or, failing that, with the host.
 *
 * @param fallback why the tuned one was tried and is not used
 */
record SamplerChoice(Sampler sampler, @Nullable String fallback) {
  private static final Logger LOG = LoggerFactory.getLogger(SamplerChoice.class);

  static SamplerChoice of(Gpu gpu, int vocabulary, int maxRows) {
    if (!gpu.takesTunedKernels()) {
      return new SamplerChoice(new PortableSampler(gpu, vocabulary), null);
    }
    Rows trial = Trial.rows(vocabulary);
    Sampler tuned;
    try {
      tuned = new TunedSampler(gpu, vocabulary, Math.max(maxRows, trial.all().size()));
    } catch (DeviceException e) {
      return fallBack(gpu, trial, "cannot be built: " + e.getMessage());
    }
    int[] picks = trial.pickOn(gpu, tuned);
    if (twinPicks(gpu, trial, picks)) {
      return new SamplerChoice(tuned, null);
    }
    int[] right = trial.pickOnHost();
    if (Arrays.equals(picks, right)) {
      LOG.warn(
          "The portable sampler does not confirm the tuned one, which is right and stays in use");
      return new SamplerChoice(tuned, null);
    }
    tuned.close();
    return fallBack(
        gpu,
        trial,
        "is wrong: it picks %s for %s".formatted(Arrays.toString(picks), Arrays.toString(right)));
  }

  private static boolean twinPicks(Gpu gpu, Rows trial, int[] picks) {
    try (Sampler twin = new PortableSampler(gpu, trial.vocabulary())) {
      return Arrays.equals(trial.pickOn(gpu, twin), picks);
    } catch (DeviceException e) {
      LOG.warn("The portable sampler does not run: {}", e.getMessage());
      return false;
    }
  }

  private static SamplerChoice fallBack(Gpu gpu, Rows trial, String why) {
    Sampler portable = new PortableSampler(gpu, trial.vocabulary());
    if (!Arrays.equals(trial.pickOn(gpu, portable), trial.pickOnHost())) {
      portable.close();
      throw new DeviceException(
          "the portable sampler is wrong, and the tuned one %s; try another release of NVRTC or another GPU"
              .formatted(why));
    }
    LOG.warn(
        "Using the slower portable sampler; another release of NVRTC may cure this. The tuned one {}",
        why);
    return new SamplerChoice(portable, why);
  }
}
