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

class GpuEagleHeadTest {
  /** All activations are bf16 here, in the model too. */
  private static final double TOLERANCE = 0.1;

  @ParameterizedTest
  @ValueSource(strings = {"eagle3", "eagle3-speculators"})
  void draftsAsPyTorchDoesOnTheDouble(String name) {
    try (Gpu gpu = GpuDouble.open(DeviceKind.ROCM, 1)) {
      assertAgrees(name, gpu);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"eagle3", "eagle3-speculators"})
  @Tag("gpu")
  void draftsAsPyTorchDoesOnThisHost(String name) {
    assumeTrue(Devices.best() != DeviceKind.CPU, "needs a GPU");
    try (Device gpu = Devices.open(Devices.best(), 0)) {
      assertAgrees(name, gpu);
    }
  }

  private static void assertAgrees(String name, Device gpu) {
    List<Placement> stages = Placement.whole(gpu, MODEL.config().layers());
    try (Weights weights = MODEL.mapWeights();
        GpuBackend model = new GpuBackend(MODEL.config(), weights, stages, SETTINGS)) {
      double distance =
          EagleReference.distance(
              name, model, weights, own -> new GpuEagleHead(own, model, SETTINGS));
      System.out.println(name + " " + distance);

      assertThat(distance).isLessThanOrEqualTo(TOLERANCE);
    }
  }
}
