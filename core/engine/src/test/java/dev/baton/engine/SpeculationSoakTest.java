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
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class SpeculationSoakTest {
  private static final List<String> DRAFTERS = List.of("ngram", "small", "eagle3");

  @Test
  @Tag("gpu")
  void aHundredThousandStepsEndWithNoFaultAndNoLeak() {
    assumeTrue(Devices.best() != DeviceKind.CPU, "needs a GPU");
    try (Gpu gpu = (Gpu) Devices.open(Devices.best(), 0)) {
      List<Placement> stages = Placement.whole(gpu, DraftingNode.MODEL.config().layers());
      List<SpeculationSoak.Known> known = SpeculationSoak.answers(stages, 48, 64);
      int steps = Math.ceilDiv(Integer.getInteger("baton.soak.steps", 100_000), DRAFTERS.size());
      List<SpeculationSoak> soaks =
          DRAFTERS.stream()
              .map(drafter -> new SpeculationSoak(drafter, stages, 16, known, 1))
              .toList();
      try {
        // Graphs are captured and kernels loaded at their first use.
        soaks.parallelStream().forEach(soak -> soak.run(steps / 4));
        long free = gpu.freeBytes();
        soaks.parallelStream()
            .forEach(soak -> {
              long t = System.nanoTime();
              soak.run(steps - steps / 4);
              System.out.printf(
                  "%d us a step%n", (System.nanoTime() - t) / 1000 / (steps - steps / 4));
            });

        System.out.printf("%,d bytes were taken after the first quarter%n", free - gpu.freeBytes());
        soaks.forEach(SpeculationSoakTest::assertSound);
        // The head is right one time in twenty, and chance one in four hundred.
        assertThat(soaks.stream().map(SpeculationSoak::drafts))
            .allMatch(drafts -> drafts.accepted() > drafts.drafted() / 100);
        assertThat(free - gpu.freeBytes()).isLessThan(16 << 20);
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

  private static void assertSound(SpeculationSoak soak) {
    BlockCounts blocks = soak.blocksAtRest();
    System.out.printf("%s, %.3f of tokens agree, %s%n", soak.drafts(), soak.agreement(), blocks);
    assertThat(blocks.free() + blocks.cached()).isEqualTo(blocks.total());
    assertThat(soak.agreement()).isGreaterThan(0.5);
  }
}
