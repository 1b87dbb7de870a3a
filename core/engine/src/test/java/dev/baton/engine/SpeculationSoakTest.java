package dev.baton.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.baton.device.DeviceKind;
import dev.baton.device.Devices;
import dev.baton.device.Gpu;
import dev.baton.engine.gpu.GpuDouble;
import dev.baton.engine.stage.Placement;
import dev.baton.protocol.BlockCounts;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class SpeculationSoakTest {
  private static final List<String> DRAFTERS = List.of("ngram", "small", "eagle3");

  /**
   * A tiny model's step leaves a GPU mostly idle, so several nodes share the steps and the card.
   */
  private static final int NODES = 4 * DRAFTERS.size();

  /** Free memory is the whole card's, so no other process may start on it meanwhile. */
  @Test
  @Tag("gpu")
  void aHundredThousandStepsEndWithNoFaultAndNoLeak() {
    assumeTrue(Devices.best() != DeviceKind.CPU, "needs a GPU");
    int quarter = Math.ceilDiv(100_000, 4 * NODES);
    try (Gpu gpu = (Gpu) Devices.open(Devices.best(), 0)) {
      List<Placement> stages = Placement.whole(gpu, DraftingNode.MODEL.config().layers());
      List<SpeculationSoak.Known> known = SpeculationSoak.answers(stages, 48, 64);
      List<SpeculationSoak> soaks =
          IntStream.range(0, NODES)
              .mapToObj(
                  i -> new SpeculationSoak(DRAFTERS.get(i % DRAFTERS.size()), stages, 16, known, i))
              .toList();
      try {
        runTogether(soaks, quarter); // Graphs are captured and kernels loaded at their first use.
        long free = gpu.freeBytes();
        runTogether(soaks, 3 * quarter);
        long taken = free - gpu.freeBytes();

        System.out.printf("%,d bytes were taken after the first quarter%n", taken);
        soaks.forEach(SpeculationSoakTest::assertSound);
        // The head is right one time in twenty, and chance one in four hundred.
        assertThat(soaks.stream().map(SpeculationSoak::drafts))
            .allMatch(drafts -> drafts.accepted() > drafts.drafted() / 100);
        assertThat(taken).isLessThan(8 << 20);
      } finally {
        soaks.forEach(SpeculationSoak::close);
      }
    }
  }

  @Test
  void aFewStepsOnTheDoubleGiveBackAllMemory() {
    try (Gpu gpu = GpuDouble.open(DeviceKind.ROCM, 0)) {
      List<Placement> stages = Placement.whole(gpu, DraftingNode.MODEL.config().layers());
      long free = gpu.freeBytes();
      List<SpeculationSoak.Known> known = SpeculationSoak.answers(stages, 3, 16);

      for (String drafter : DRAFTERS) {
        try (SpeculationSoak soak = new SpeculationSoak(drafter, stages, 3, known, 1)) {
          soak.run(4);
          assertSound(soak);
        }
      }

      assertThat(gpu.freeBytes()).isEqualTo(free);
    }
  }

  /** All have stopped when it returns or throws. */
  private static void runTogether(List<SpeculationSoak> soaks, int steps) {
    try (ExecutorService threads = Executors.newCachedThreadPool()) {
      soaks.stream()
          .map(soak -> CompletableFuture.runAsync(() -> soak.run(steps), threads))
          .toList()
          .forEach(CompletableFuture::join);
    }
  }

  private static void assertSound(SpeculationSoak soak) {
    BlockCounts blocks = soak.blocksAtRest();
    System.out.printf("%s, %.3f of tokens agree, %s%n", soak.drafts(), soak.agreement(), blocks);
    assertThat(blocks.free() + blocks.cached()).isEqualTo(blocks.total());
    assertThat(soak.agreement()).isGreaterThan(0.5);
  }
}
