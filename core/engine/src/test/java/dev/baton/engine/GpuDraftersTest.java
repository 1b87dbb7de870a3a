package dev.baton.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.device.DeviceKind;
import dev.baton.device.Gpu;
import dev.baton.engine.gpu.GpuDouble;
import dev.baton.engine.stage.Placement;
import dev.baton.protocol.AttemptId;
import dev.baton.protocol.Generation;
import dev.baton.protocol.Sampling;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** On a double of a GPU, which runs the real kernels. */
class GpuDraftersTest {
  @AutoClose private final Gpu gpu = GpuDouble.open(DeviceKind.ROCM, 0);
  private final List<Placement> stages = Placement.whole(gpu, DraftingNode.MODEL.config().layers());

  @Test
  void aDraftModelGuessesForAModelOnAGpuAndChangesNoToken() {
    Generation generation =
        new Generation(
            new AttemptId("test", 0),
            IntStream.range(40, 50).toArray(),
            12,
            new int[0],
            Sampling.GREEDY,
            null);
    try (DraftingNode plain = new DraftingNode("", 12, stages);
        DraftingNode guessing = new DraftingNode("small", 12, stages)) {
      assertThat(guessing.run(generation)).isEqualTo(plain.run(generation));
      assertThat(guessing.engine.stats().drafts().accepted()).isPositive();
    }
  }

  @Test
  void aHeadIsRefusedWithWhatToDoInstead() {
    assertThatThrownBy(() -> new DraftingNode("eagle3", 12, stages))
        .hasMessageContainingAll("only with --device cpu", "ngram");
  }
}
