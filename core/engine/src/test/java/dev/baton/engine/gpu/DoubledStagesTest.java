package dev.baton.engine.gpu;

import dev.baton.device.Device;
import dev.baton.device.DeviceKind;
import dev.baton.engine.backend.Backend;
import dev.baton.engine.backend.BackendSettings;
import dev.baton.engine.backend.StageContract;
import dev.baton.engine.stage.Placement;
import dev.baton.model.Weights;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;

/** Stages alternate between two ROCm devices that fail any call made with the other current. */
@Tag("slow")
class DoubledStagesTest extends StageContract {
  private static final int MICRO_BATCH_ROWS = 8;

  @Override
  protected List<Device> openDevices(int stages) {
    List<Device> cards =
        List.of(GpuDouble.open(DeviceKind.ROCM, 0), GpuDouble.open(DeviceKind.ROCM, 1));
    return IntStream.range(0, stages).mapToObj(i -> cards.get(i % cards.size())).toList();
  }

  @Override
  protected Backend open(Weights weights, List<Placement> stages, BackendSettings settings) {
    return new GpuBackend(weights.model(), stages, settings, MICRO_BATCH_ROWS);
  }

  @Override
  protected int promptLength() {
    return 3 * MICRO_BATCH_ROWS;
  }

  /** The double sums a product in one order whatever its shape. */
  @Override
  protected double tolerance() {
    return 0;
  }
}
