package dev.baton.engine.gpu;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.device.Precision;
import dev.baton.engine.gpu.AttentionPlan.Split;
import dev.baton.engine.gpu.AttentionPlanner.Run;
import dev.baton.engine.gpu.Tile.Kind;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class AttentionPlanTest {
  private static final Set<Kind> ALL = EnumSet.allOf(Kind.class);
  private static final AttentionPlanner H100 = new AttentionPlanner(shape(4, 8), 132, ALL);

  @Test
  void oneTokenWithALongContextIsSpreadOverTheWholeGpu() {
    AttentionPlan plan = H100.plan(List.of(new Run(0, 4000, 4001, 0)));
    assertThat(plan.tiles(Kind.TOKEN).size() * 8).isGreaterThan(132);
  }

  @Test
  void onlyTheKeysOfAWindowAreSpreadOverTheGpu() {
    AttentionPlanner planner = new AttentionPlanner(Shapes.windowed(shape(4, 8), 1024), 132, ALL);
    AttentionPlan plan = planner.plan(List.of(new Run(0, 31_999, 32_000, 0)));
    assertThat(plan.tiles(Kind.TOKEN)).hasSize(16).allMatch(tile -> tile.keys() == 64);
  }

  @Test
  void onlyPromptsThatCanFillTheGpuGetWideTiles() {
    Run brief = new Run(0, 9000, 9064, 0);
    assertThat(H100.plan(List.of(brief)).tiles(Kind.WIDE)).isEmpty();

    AttentionPlan plan = H100.plan(List.of(new Run(0, 50, 60, 0), new Run(10, 0, 1024, 1)));
    assertThat(plan.tiles(Kind.WIDE)).hasSize(32);
    assertThat(plan.tiles(Kind.GENERAL)).hasSize(1);
  }

  @Test
  void everyRowMeetsEachOfItsKeysOnceWithinTheReservedScratch() {
    Random random = new Random(1);
    for (int round = 0; round < 200; round++) {
      AttentionPlanner planner = planner(random);
      List<Run> runs = new ArrayList<>();
      int tokens = 0;
      for (int i = random.nextInt(6); i >= 0; i--) {
        int from = random.nextInt(5000);
        int length = random.nextBoolean() ? 1 : random.nextInt(1, 100);
        runs.add(new Run(tokens, from, from + length, runs.size()));
        tokens += length;
      }
      AttentionPlan plan = planner.plan(runs);

      assertCovers(plan, runs, planner.shape());
      assertSplitsListTheirParts(plan, planner.maxParts());
      assertThat(bytes(plan)).isLessThanOrEqualTo(planner.maxBytes(tokens, runs.size()));
    }
  }

  @Test
  void aPaddedPlansSizeDependsOnItsBucketAlone() {
    Random random = new Random(2);
    for (int round = 0; round < 200; round++) {
      AttentionPlanner planner = planner(random);
      int rows = random.nextInt(1, 70);
      List<Run> runs =
          IntStream.range(0, random.nextInt(1, rows + 1))
              .mapToObj(row -> token(row, random.nextInt(1 << random.nextInt(15))))
              .toList();
      AttentionPlan plan = planner.padded(runs, rows);
      AttentionPlan least = planner.padded(List.of(token(0, 0)), rows);

      for (Kind kind : ALL) {
        assertThat(plan.tiles(kind)).hasSameSizeAs(least.tiles(kind));
      }
      assertThat(plan.splits()).hasSameSizeAs(least.splits());
      assertThat(bytes(plan)).isLessThanOrEqualTo(planner.maxBytes(rows, rows));
      assertThat(tiles(plan))
          .filteredOn(tile -> tile.rows() > 0 && tile.keyTo() == 0)
          .extracting(Tile::firstToken)
          .hasSameElementsAs(IntStream.range(runs.size(), rows).boxed().toList());
    }
  }

  private static void assertCovers(AttentionPlan plan, List<Run> runs, AttentionShape shape) {
    int group = shape.group();
    int[][] reached =
        runs.stream().map(run -> new int[(run.to() - run.from()) * group]).toArray(int[][]::new);
    for (Tile tile : tiles(plan)) {
      for (int row = tile.rowFrom(); row < tile.rowTo(); row++) {
        if (reached[tile.table()][row] > 0) {
          assertThat(tile.keyFrom()).isEqualTo(reached[tile.table()][row]);
        } else {
          int kept = shape.cache().firstVisible(tile.firstPosition()) / shape.blockSize();
          int first = shape.cache().firstVisible(tile.firstPosition() + row / group);
          assertThat(tile.keyFrom()).isBetween(kept * shape.blockSize(), first);
        }
        reached[tile.table()][row] = tile.keyTo();
      }
    }
    for (Run run : runs) {
      for (int row = 0; row < reached[run.table()].length; row++) {
        assertThat(reached[run.table()][row]).isBetween(run.from() + row / group + 1, run.to());
      }
    }
  }

  private static void assertSplitsListTheirParts(AttentionPlan plan, int maxParts) {
    List<Tile> parts = tiles(plan).stream().filter(tile -> tile.part() != Tile.WHOLE).toList();
    int next = 0;
    for (Split split : plan.splits()) {
      for (int i = 0; i < split.parts(); i++, next++) {
        Tile tile = parts.get(next);
        assertThat(tile).isEqualTo(split.first().part(next, tile.keyFrom(), tile.keyTo()));
      }
    }
    assertThat(next).isEqualTo(parts.size()).isLessThanOrEqualTo(maxParts);
  }

  private static List<Tile> tiles(AttentionPlan plan) {
    return ALL.stream().flatMap(kind -> plan.tiles(kind).stream()).toList();
  }

  private static long bytes(AttentionPlan plan) {
    return (long) tiles(plan).size() * Tile.BYTES + (long) plan.splits().size() * Split.BYTES;
  }

  private static AttentionPlanner planner(Random random) {
    boolean tuned = random.nextBoolean();
    AttentionShape shape = shape(random.nextInt(1, tuned ? 9 : 80), random.nextInt(1, 9));
    if (random.nextBoolean()) {
      shape = Shapes.windowed(shape, random.nextInt(1, 2 << random.nextInt(12)));
    }
    return new AttentionPlanner(shape, random.nextInt(1, 150), tuned ? ALL : Set.of(Kind.GENERAL));
  }

  private static AttentionShape shape(int group, int kvHeads) {
    return Shapes.of(Precision.BF16, 1, group * kvHeads, kvHeads, 128, 64);
  }

  private static Run token(int row, int position) {
    return new Run(row, position, position + 1, row);
  }
}
