package dev.baton.engine.gpu;

import dev.baton.device.Device;
import dev.baton.device.DeviceKind;
import dev.baton.device.Devices;
import dev.baton.engine.backend.Reference;
import dev.baton.engine.backend.StageContract;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Tag;

/** Stages take the cards in turn, so with one card all are on it. */
@Tag("gpu")
class GpuStagesTest extends StageContract {
  @Override
  protected List<Device> openDevices(int stages) {
    DeviceKind kind = Devices.best();
    Assumptions.assumeTrue(kind != DeviceKind.CPU, "needs a GPU");
    List<Device> cards =
        IntStream.range(0, Math.min(stages, Devices.count(kind)))
            .mapToObj(i -> Devices.open(kind, i))
            .toList();
    return IntStream.range(0, stages).mapToObj(i -> cards.get(i % cards.size())).toList();
  }

  @Override
  protected int promptLength() {
    return 1600;
  }

  /** Micro-batches are products of other shapes, which only hipBLAS rounds otherwise. */
  @Override
  protected double tolerance() {
    return Devices.best() == DeviceKind.CUDA
        ? 0
        : Reference.read(Reference.TESTDATA.resolve("models/llama3/reference.json")).tolerance();
  }
}
