package dev.baton.engine.gpu.experts;

import dev.baton.device.DeviceException;
import dev.baton.device.Gpu;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The experts' kernels that a GPU runs: the fastest set that compiles and agrees with its portable
 * twin or, failing that, with the host. It must also give a row the same bits in any batch.
 *
 * @param fallback why faster ones were tried and are not used
 */
record ExpertChoice(ExpertKernels kernels, @Nullable String fallback) {
  private static final Logger LOG = LoggerFactory.getLogger(ExpertChoice.class);

  static ExpertChoice of(Gpu gpu, ExpertShape shape) {
    List<Tuning> tunings = new ArrayList<>(Tuning.candidates(gpu, shape));
    if (tunings.isEmpty()) {
      return new ExpertChoice(new ExpertKernels(gpu, shape, Tuning.PORTABLE), null);
    }
    tunings.add(Tuning.PORTABLE);
    List<String> failures = new ArrayList<>();
    for (Tuning tuning : tunings) {
      try {
        return inPlaceOf(failures, checked(gpu, shape, tuning));
      } catch (DeviceException e) {
        failures.add("The %s kernels for experts fail: %s".formatted(tuning, e.getMessage()));
      }
    }
    throw new DeviceException(
        "no kernels for experts work; try another release of NVRTC or another GPU. "
            + String.join(". ", failures));
  }

  private static ExpertChoice inPlaceOf(List<String> failures, ExpertKernels kernels) {
    if (failures.isEmpty()) {
      return new ExpertChoice(kernels, null);
    }
    String why = String.join(". ", failures);
    LOG.warn("Using slower kernels; another release of NVRTC may cure this. {}", why);
    return new ExpertChoice(kernels, why);
  }

  /** A difference from the twin does not say which of the two is wrong, so the host does. */
  private static ExpertKernels checked(Gpu gpu, ExpertShape shape, Tuning tuning) {
    ExpertKernels kernels = new ExpertKernels(gpu, shape, tuning);
    try {
      ExpertTrial trial = ExpertTrial.covering(shape, tuning);
      float[] many = trial.runOn(gpu, kernels, trial.rows());
      float[] few = trial.runOn(gpu, kernels, FewRowExperts.MAX_ROWS);
      if (tuning == Tuning.PORTABLE || !twinConfirms(gpu, trial, many, few)) {
        double error = ExpertTrial.distance(trial.onHost(), many, few);
        if (!(error <= ExpertTrial.TOLERANCE)) {
          throw new DeviceException("they are wrong, %.3g from the host's answer".formatted(error));
        }
      }
      if (!Arrays.equals(few, Arrays.copyOf(many, few.length))) {
        throw new DeviceException(
            "they give a row other bits in a small batch than in a large one");
      }
      return kernels;
    } catch (DeviceException e) {
      kernels.close();
      throw e;
    }
  }

  private static boolean twinConfirms(Gpu gpu, ExpertTrial trial, float[]... outputs) {
    try (ExpertKernels twin = new ExpertKernels(gpu, trial.shape(), Tuning.PORTABLE)) {
      double distance = ExpertTrial.distance(trial.runOn(gpu, twin, trial.rows()), outputs);
      if (distance <= ExpertTrial.TOLERANCE) {
        return true;
      }
      LOG.warn(
          "The tuned kernels for experts are {} from their twins, so the host decides", distance);
    } catch (DeviceException e) {
      LOG.warn(
          "The portable kernels for experts do not run, so the host decides: {}", e.getMessage());
    }
    return false;
  }
}
