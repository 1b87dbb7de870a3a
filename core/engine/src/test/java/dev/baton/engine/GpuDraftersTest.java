package dev.baton.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.device.DeviceKind;
import dev.baton.device.Gpu;
import dev.baton.engine.gpu.GpuDouble;
import dev.baton.engine.stage.Layers;
import dev.baton.engine.stage.Placement;
import dev.baton.protocol.AttemptId;
import dev.baton.protocol.Generation;
import dev.baton.protocol.Sampling;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** On a double of a GPU, which runs the real kernels. */
@Tag("slow")
class GpuDraftersTest {
  @AutoClose private final Gpu gpu = GpuDouble.open(DeviceKind.ROCM, 0);
  private final List<Placement> stages = Placement.whole(gpu, DraftingNode.MODEL.config().layers());

  @Test
  void aDraftModelGuessesForAModelOnAGpuAndChangesNoToken() {
    Generation generation = generation(10, 12);
    try (DraftingNode plain = new DraftingNode("", 12, stages);
        DraftingNode guessing = new DraftingNode("small", 12, stages)) {
      assertThat(guessing.run(generation)).isEqualTo(plain.run(generation));
      assertThat(guessing.engine.stats().drafts().accepted()).isPositive();
    }
  }

  /** Wrong state changes no answer, so the guesses are compared. */
  @Test
  void aHeadsStateCrossesWithTheKv() {
    // Its answer crosses the end of a block.
    Generation generation = generation(DraftingNode.BLOCK - 3, 7);
    try (DraftingNode lender = new DraftingNode("eagle3", 12, stages);
        DraftingNode node = new DraftingNode("eagle3", 12, stages)) {
      assertThat(node.pullFrom(lender, generation, RetryContext.NONE))
          .isEqualTo(lender.run(generation));
      assertThat(node.drafts).isNotEmpty().isEqualTo(lender.drafts);
      assertThat(node.engine.stats().promptTokensComputed()).isZero();
    }
  }

  @Test
  void aHeadOnSeveralStagesIsRefusedWithWhatToDoInstead() {
    List<Placement> two =
        List.of(new Placement(gpu, new Layers(0, 4, 8)), new Placement(gpu, new Layers(4, 8, 8)));

    assertThatThrownBy(() -> new DraftingNode("eagle3", 12, two))
        .hasMessageContainingAll("one stage", "--devices", "ngram");
  }

  private static Generation generation(int promptLength, int answerLength) {
    return new Generation(
        new AttemptId("test", 0),
        IntStream.range(40, 40 + promptLength).toArray(),
        answerLength,
        new int[0],
        Sampling.GREEDY,
        null);
  }
}
