package dev.baton.engine.gpu;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.device.Precision;
import dev.baton.engine.backend.Slice;
import dev.baton.engine.gpu.AttentionPlan.Split;
import dev.baton.engine.gpu.AttentionPlan.Tile;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class AttentionPlanTest {
  @Test
  void oneTokenWithALongContextIsSpreadOverTheWholeGpu() {
    AttentionPlan plan = AttentionPlan.of(List.of(slice(4000, 1)), shape(4, 8), 132);

    assertThat(plan.tiles().size() * 8).isGreaterThan(132);
    assertThat(plan.splitRows()).isEqualTo(4);
  }

  @Test
  void everyRowMeetsEachOfItsKeysOnceWithinTheReservedScratch() {
    Random random = new Random(1);
    for (int round = 0; round < 200; round++) {
      Shape shape = shape(random.nextInt(1, 9), random.nextInt(1, 9));
      int processors = random.nextInt(1, 150);
      List<Slice> batch = new ArrayList<>();
      for (int i = random.nextInt(6); i >= 0; i--) {
        batch.add(slice(random.nextInt(5000), random.nextBoolean() ? 1 : random.nextInt(1, 100)));
      }
      int tokens = batch.stream().mapToInt(Slice::length).sum();

      AttentionPlan plan = AttentionPlan.of(batch, shape, processors);

      assertCovers(plan, batch, shape.group());
      assertSplitsListTheirParts(plan, AttentionPlan.maxParts(shape, processors));
      assertThat(plan.tiles())
          .hasSizeLessThanOrEqualTo(
              AttentionPlan.maxTiles(shape, processors, tokens, batch.size()));
    }
  }

  private static void assertCovers(AttentionPlan plan, List<Slice> batch, int group) {
    int[][] reached =
        batch.stream().map(slice -> new int[slice.length() * group]).toArray(int[][]::new);
    for (Tile tile : plan.tiles()) {
      for (int row = tile.rowFrom(); row < tile.rowTo(); row++) {
        assertThat(tile.keyFrom()).isEqualTo(reached[tile.slice()][row]);
        reached[tile.slice()][row] = tile.keyTo();
      }
    }
    for (int i = 0; i < batch.size(); i++) {
      for (int row = 0; row < reached[i].length; row++) {
        assertThat(reached[i][row])
            .isBetween(batch.get(i).from() + row / group + 1, batch.get(i).to());
      }
    }
  }

  private static void assertSplitsListTheirParts(AttentionPlan plan, int maxParts) {
    int next = 0;
    for (Split split : plan.splits()) {
      for (Tile tile : plan.tiles().subList(split.firstTile(), split.firstTile() + split.parts())) {
        assertThat(tile.part()).isEqualTo(next++);
      }
    }
    assertThat(next).isLessThanOrEqualTo(maxParts);
    assertThat(plan.tiles()).filteredOn(tile -> tile.part() != AttentionPlan.WHOLE).hasSize(next);
  }

  private static Shape shape(int group, int kvHeads) {
    return new Shape(Precision.BF16, 1, 64, 64, group * kvHeads, kvHeads, 128, 100, 64);
  }

  private static Slice slice(int from, int length) {
    return new Slice(new int[0], from, from + length, new int[0], null);
  }
}
