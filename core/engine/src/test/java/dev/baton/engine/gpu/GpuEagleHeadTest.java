package dev.baton.engine.gpu;

import static dev.baton.engine.draft.EagleReference.MODEL;
import static dev.baton.engine.draft.EagleReference.SETTINGS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.baton.device.Device;
import dev.baton.device.DeviceKind;
import dev.baton.device.Devices;
import dev.baton.device.Gpu;
import dev.baton.engine.draft.EagleReference;
import dev.baton.engine.stage.Placement;
import dev.baton.model.Weights;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("slow")
class GpuEagleHeadTest {
  /** Twice the distance of PyTorch's own bf16 run. Cards and their libraries round differently. */
  private static final double ON_ANY_CARD = 2 * 0.157;

  /** Scaling the scores by a hundred-thousandth moves the distance between 0.04 and 0.17. */
  private static final double ON_THE_DOUBLE = 0.2;

  @ParameterizedTest
  @ValueSource(strings = {"eagle3", "eagle3-speculators"})
  void draftsAsPyTorchDoesOnTheDouble(String name) {
    try (Gpu gpu = GpuDouble.open(DeviceKind.ROCM, 1)) {
      assertThat(distance(name, gpu)).isLessThanOrEqualTo(ON_THE_DOUBLE);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"eagle3", "eagle3-speculators"})
  @Tag("gpu")
  void draftsAsPyTorchDoesOnThisHost(String name) {
    assumeTrue(Devices.best() != DeviceKind.CPU, "needs a GPU");
    try (Device gpu = Devices.open(Devices.best(), 0)) {
      assertThat(distance(name, gpu)).isLessThanOrEqualTo(ON_ANY_CARD);
    }
  }

  private static double distance(String name, Device gpu) {
    List<Placement> stages = Placement.whole(gpu, MODEL.config().layers());
    try (Weights weights = MODEL.mapWeights();
        GpuBackend model = new GpuBackend(weights.model(), stages, SETTINGS)) {
      return EagleReference.distance(
          name, model, weights, own -> new GpuEagleHead(own, model, SETTINGS));
    }
  }
}
