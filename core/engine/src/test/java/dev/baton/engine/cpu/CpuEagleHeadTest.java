package dev.baton.engine.cpu;

import static dev.baton.engine.draft.EagleReference.MODEL;
import static dev.baton.engine.draft.EagleReference.SETTINGS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.device.Device;
import dev.baton.device.host.HostDevice;
import dev.baton.engine.draft.EagleReference;
import dev.baton.engine.stage.Layers;
import dev.baton.engine.stage.Placement;
import dev.baton.model.Weights;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CpuEagleHeadTest {
  /** Keys and values are bf16 here. */
  private static final double TOLERANCE = 0.08;

  @ParameterizedTest
  @CsvSource({"eagle3, 8", "eagle3, 4", "eagle3-speculators, 8"})
  void draftsAsPyTorchDoesWhereverTheModelIsSplit(String name, int layersInFirstStage) {
    Device host = new HostDevice();
    List<Placement> stages =
        Stream.of(0, layersInFirstStage)
            .filter(from -> from < 8)
            .map(from ->
                new Placement(host, new Layers(from, from == 0 ? layersInFirstStage : 8, 8)))
            .toList();
    try (Weights weights = MODEL.mapWeights();
        CpuBackend model = new CpuBackend(weights, stages, SETTINGS)) {
      double distance =
          EagleReference.distance(
              name, model, weights, own -> new CpuEagleHead(own, model, host, SETTINGS));

      assertThat(distance).isLessThanOrEqualTo(TOLERANCE);
    }
  }
}
