package dev.baton.engine.gpu;

import static dev.baton.engine.gpu.AttentionTuning.HOPPER;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.device.Precision;
import dev.baton.engine.gpu.AttentionPlan.Split;
import dev.baton.engine.gpu.AttentionPlanner.Run;
import dev.baton.engine.gpu.Tile.Kind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class AttentionPlanTest {
  private static final AttentionPlanner H100 = new AttentionPlanner(shape(4, 8), 132, HOPPER);

  @Test
  void oneTokenWithALongContextIsSpreadOverTheWholeGpu() {
    AttentionPlan plan = H100.plan(List.of(token(0, 100_000)));
    assertThat(plan.tiles(Kind.TOKEN).size() * 8).isGreaterThan(100);
  }

  @Test
  void onlyTheKeysOfAWindowAreSpreadOverTheGpu() {
    AttentionPlanner planner =
        new AttentionPlanner(Shapes.windowed(shape(4, 8), 1024), 132, HOPPER);
    AttentionPlan plan = planner.plan(List.of(token(0, 31_999)));
    assertThat(plan.tiles(Kind.TOKEN)).extracting(Tile::keys).containsExactly(256, 512, 256);
  }

  @Test
  void onlyAPromptThatCannotFillTheGpuIsSplit() {
    assertThat(H100.plan(List.of(new Run(0, 100_000, 100_064, 0))).splits()).hasSize(2);
    assertThat(H100.plan(List.of(new Run(0, 9000, 10_024, 0))).splits()).isEmpty();
    assertThat(H100.plan(List.of(new Run(0, 0, 256, 0))).splits()).isEmpty();
  }

  @Test
  void everyRowMeetsEachOfItsKeysOnceWithinTheReservedScratch() {
    Random random = new Random(1);
    for (int round = 0; round < 200; round++) {
      AttentionPlanner planner = planner(random);
      List<Run> runs = new ArrayList<>();
      int tokens = 0;
      for (int i = random.nextInt(6); i >= 0; i--) {
        int from = random.nextInt(2 << random.nextInt(20));
        int length = random.nextBoolean() ? 1 : random.nextInt(1, 100);
        runs.add(new Run(tokens, from, from + length, runs.size()));
        tokens += length;
      }
      AttentionPlan plan = planner.plan(runs);

      assertCovers(plan, runs, planner.shape());
      assertSplitsListTheirParts(plan, planner);
      assertThat(plan.bytes()).isLessThanOrEqualTo(planner.maxBytes(tokens));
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

      for (Kind kind : Kind.values()) {
        assertThat(plan.tiles(kind)).hasSameSizeAs(least.tiles(kind));
      }
      assertThat(plan.splits()).hasSameSizeAs(least.splits());
      assertThat(plan.bytes()).isLessThanOrEqualTo(planner.maxBytes(rows));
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

  /** Parts meet at the bounds of segments, and each leaves its results where the merge looks. */
  private static void assertSplitsListTheirParts(AttentionPlan plan, AttentionPlanner planner) {
    Segments segments = Segments.of(planner.shape());
    Iterator<Tile> parts =
        tiles(plan).stream().filter(tile -> tile.partial() != Tile.WHOLE).iterator();
    int next = 0;
    for (Split split : plan.splits()) {
      Tile whole = split.tile();
      assertThat(whole.partial()).isEqualTo(next);
      for (int key = whole.keyFrom(); key < whole.keyTo(); ) {
        Tile part = parts.next();
        assertThat(part).isEqualTo(whole.part(next, key, part.keyTo()));
        assertThat(part.keyTo()).isIn(segments.end(part.keyTo() - 1), whole.keyTo());
        next += segments.count(key, part.keyTo()) * whole.rows();
        key = part.keyTo();
      }
      assertThat(next).isEqualTo(whole.partial() + split.segments() * whole.rows());
    }
    assertThat(parts).isExhausted();
    assertThat(next).isLessThanOrEqualTo(planner.maxPartials());
  }

  private static List<Tile> tiles(AttentionPlan plan) {
    return Arrays.stream(Kind.values()).flatMap(kind -> plan.tiles(kind).stream()).toList();
  }

  private static AttentionPlanner planner(Random random) {
    AttentionShape shape =
        shape(random.nextInt(1, random.nextBoolean() ? 9 : 80), random.nextInt(1, 9));
    if (random.nextBoolean()) {
      shape = Shapes.windowed(shape, random.nextInt(1, 2 << random.nextInt(12)));
    }
    AttentionTuning[] tunings = AttentionTuning.values();
    return new AttentionPlanner(
        shape, random.nextInt(1, 150), tunings[random.nextInt(tunings.length)]);
  }

  private static AttentionShape shape(int group, int kvHeads) {
    return Shapes.of(Precision.BF16, 1, group * kvHeads, kvHeads, 128, 64);
  }

  private static Run token(int row, int position) {
    return new Run(row, position, position + 1, row);
  }
}
