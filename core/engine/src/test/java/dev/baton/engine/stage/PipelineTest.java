package dev.baton.engine.stage;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.device.HostBuffer;
import dev.baton.device.Stream;
import dev.baton.device.host.HostDevice;
import dev.baton.engine.backend.Slice;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Three stages on streams that run in any order that their events allow. */
class PipelineTest {
  private static final int STAGES = 3;
  private static final int MICRO_BATCH = 4;
  private static final int ROWS = 8 * MICRO_BATCH - 1;
  private static final List<Slice> BATCH =
      List.of(new Slice(new int[ROWS], 0, ROWS, new int[1], null));

  /** Appends its own number, as a digit, to each row's. A row starts as its position. */
  private final class Digit implements Stage {
    final QueuedStream stream = new QueuedStream();
    final HostBuffer memory = new HostDevice().allocateStaging(MICRO_BATCH * Integer.BYTES);
    final int number;
    int computed;

    Digit(int number) {
      this.number = number;
    }

    @Override
    public Stream stream() {
      return stream;
    }

    @Override
    public Activations activations() {
      return new Activations(memory, 0, Integer.BYTES);
    }

    @Override
    public void queue(List<Slice> batch, int from, int to) {
      stream.add(() -> compute(from, to));
    }

    private void compute(int from, int to) {
      for (int row = from; row < to; row++) {
        int input =
            number == 1 ? row : memory.segment().getAtIndex(ValueLayout.JAVA_INT, row - from);
        memory.segment().setAtIndex(ValueLayout.JAVA_INT, row - from, 10 * input + number);
        if (number == STAGES) {
          results.add(10 * input + number);
        }
      }
      computed++;
    }

    /** Up to the end of its next micro-batch, if no event holds it back. */
    boolean computeOne() {
      int before = computed;
      while (computed == before && stream.step()) {}
      return computed > before;
    }
  }

  private final List<Integer> results = new ArrayList<>();
  private final List<Digit> stages = IntStream.rangeClosed(1, STAGES).mapToObj(Digit::new).toList();
  private final Pipeline pipeline = new Pipeline(stages, MICRO_BATCH);

  @AfterEach
  void close() {
    pipeline.close();
    stages.forEach(stage -> stage.memory.close());
  }

  @Test
  void everyRowPassesEveryStageInOrderWhicheverStreamRunsAhead() {
    Random random = new Random(0);
    for (int pass = 0; pass < 200; pass++) {
      results.clear();
      pipeline.queue(BATCH);
      for (int turn = 0; turn < 10_000 && !stages.getLast().stream.isIdle(); turn++) {
        QueuedStream stream = stages.get(random.nextInt(STAGES)).stream;
        for (int burst = random.nextInt(20); burst > 0 && stream.step(); burst--) {}
      }
      assertThat(results)
          .isEqualTo(IntStream.range(0, ROWS).mapToObj(row -> 1000 * row + 123).toList());
      assertThat(stages).allMatch(stage -> stage.stream.isIdle());
    }
  }

  @Test
  void onceItIsFullEveryStageHasWorkAtEveryTick() {
    pipeline.queue(BATCH);
    List<Long> busy = new ArrayList<>();
    while (results.size() < ROWS && busy.size() < ROWS) {
      // From the last to the first, so that none takes what was computed in the same tick.
      busy.add(stages.reversed().stream().filter(Digit::computeOne).count());
      stages.forEach(
          stage -> IntStream.range(0, 2).forEach(_ -> stage.stream.step())); // into the ring
    }
    assertThat(busy).containsExactly(1L, 2L, 3L, 3L, 3L, 3L, 3L, 3L, 2L, 1L);
  }
}
