package dev.baton.engine.gpu;

import static dev.baton.engine.draft.EagleReference.FOLDERS;
import static dev.baton.engine.draft.EagleReference.MODEL;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.device.DeviceKind;
import dev.baton.device.Gpu;
import dev.baton.engine.DrafterChoice;
import dev.baton.engine.backend.Backend;
import dev.baton.engine.backend.BackendSettings;
import dev.baton.engine.draft.Speculation;
import dev.baton.engine.stage.Placement;
import dev.baton.model.HeadConfig;
import dev.baton.model.Weights;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class DrafterMemoryTest {
  @AutoClose private final Gpu gpu = GpuDouble.open(DeviceKind.ROCM, 0);
  @AutoClose private final Weights weights = MODEL.mapWeights();

  @Test
  void aModelAndItsHeadTogetherStayWithinTheNodesShareAndFillIt() {
    // Long passes make the head's scratch count.
    long room = 64 << 20;
    double share = (double) (MemoryBudget.RUNTIME_BYTES + room) / gpu.totalBytes();
    BackendSettings settings = new BackendSettings(16, null, share, 4096, 4, 160, 1);
    Path folder = FOLDERS.resolve("eagle3");
    DrafterChoice head = new DrafterChoice.Head(folder, HeadConfig.read(folder, MODEL.config()));
    List<Placement> stages = Placement.whole(gpu, MODEL.config().layers());
    long free = gpu.freeBytes();

    try (Backend model =
            new GpuBackend(
                weights.model(), stages, head.makeRoom(settings, weights, stages.getFirst()));
        Speculation _ = head.open(model, weights, gpu, settings)) {
      assertThat(free - gpu.freeBytes()).isBetween(room / 10 * 9, room);
    }
  }
}
