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
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Downloads the default model unless the hub's cache has it. */
@Tag("slow")
class DefaultModelTest {
  private static final String MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct";

  /** It takes minutes on two slow cores that another module's tests share. */
  @Test
  @Timeout(value = 15, unit = TimeUnit.MINUTES)
  void agreesWithTransformersUntilABlockIsSwapped() {
    Path folder =
        Hub.fromEnvironment(System.getenv()).resolve(MODEL, "main", Hub.Files.ALL, (_, _, _) -> {});
    Reference reference = Reference.read(Reference.TESTDATA.resolve("smollm2-reference.json"));
    assertThat(reference.cases()).hasSize(20).anyMatch(c -> c.prompt().length > 2000);
    double tolerance = reference.tolerance();
    try (Device device = Devices.open(DeviceKind.CPU, 0);
        Rig rig = new Rig(folder, device, 16, Runtime.getRuntime().availableProcessors())) {
      Agreement agreement = new Agreement(rig, reference);
      assertThat(report("as computed", agreement.distances(), tolerance)).isBetween(0.0, tolerance);
      agreement.swapBlocks();
      assertThat(report("with a swapped block", agreement.distances(), tolerance))
          .isFinite()
          .isGreaterThan(tolerance);
    }
  }

  private static double report(String name, double[] distances, double tolerance) {
    DoubleSummaryStatistics summary = Arrays.stream(distances).summaryStatistics();
    long agreeing = Arrays.stream(distances).filter(distance -> distance <= tolerance).count();
    System.out.printf(
        "%s, %s: %d of %d prompts within %.4f of transformers in f32, off by %.4f to %.4f%n",
        MODEL, name, agreeing, distances.length, tolerance, summary.getMin(), summary.getMax());
    return summary.getMax();
  }
}
