package dev.baton.engine.cpu;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.device.Device;
import dev.baton.device.DeviceKind;
import dev.baton.device.Devices;
import dev.baton.engine.backend.Agreement;
import dev.baton.engine.backend.Reference;
import dev.baton.engine.backend.Rig;
import dev.baton.model.hub.Hub;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Downloads 3.7 GB of models unless the hub's cache has them. */
@Tag("slow")
class RealModelsTest {
  /** It takes minutes on two slow cores that another module's tests share. */
  @ParameterizedTest
  @CsvSource({
    "HuggingFaceTB/SmolLM2-135M-Instruct, smollm2, 20",
    "ibm-granite/granite-4.0-350m, granite-4.0-350m, 6",
    "ibm-granite/granite-3.1-1b-a400m-instruct, granite-3.1-1b-a400m, 6"
  })
  @Timeout(value = 15, unit = TimeUnit.MINUTES)
  void agreesWithTransformersUntilABlockIsSwapped(String model, String recorded, int cases) {
    Path folder =
        Hub.fromEnvironment(System.getenv()).resolve(model, "main", Hub.Files.ALL, (_, _, _) -> {});
    Reference reference = Reference.read(Reference.TESTDATA.resolve(recorded + "-reference.json"));
    assertThat(reference.cases()).hasSize(cases);
    double tolerance = reference.tolerance();
    try (Device device = Devices.open(DeviceKind.CPU, 0);
        Rig rig = new Rig(folder, device, 16, Runtime.getRuntime().availableProcessors())) {
      Agreement agreement = new Agreement(rig, reference);
      assertThat(report(model + ", as computed", agreement.distances(), tolerance))
          .isBetween(0.0, tolerance);
      agreement.swapBlocks();
      assertThat(report(model + ", with a swapped block", agreement.distances(), tolerance))
          .isFinite()
          .isGreaterThan(tolerance);
    }
  }

  private static double report(String name, double[] distances, double tolerance) {
    DoubleSummaryStatistics summary = Arrays.stream(distances).summaryStatistics();
    long agreeing = Arrays.stream(distances).filter(distance -> distance <= tolerance).count();
    System.out.printf(
        "%s: %d of %d prompts within %.4f of transformers in f32, off by %.4f to %.4f%n",
        name, agreeing, distances.length, tolerance, summary.getMin(), summary.getMax());
    return summary.getMax();
  }
}
