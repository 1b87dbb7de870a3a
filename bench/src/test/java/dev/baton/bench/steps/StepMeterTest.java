package dev.baton.bench.steps;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.baton.engine.backend.KvGroup;
import dev.baton.engine.backend.KvLayout;
import dev.baton.engine.backend.SamplingParams;
import dev.baton.engine.backend.Slice;
import dev.baton.protocol.cost.StepTimes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class StepMeterTest {
  private static final int LONGEST = 4096;
  private static final KvLayout POOL = new KvLayout("test", 64, 1024, 100);
  private static final NodeProfile.Sizes SIZES =
      new NodeProfile.Sizes(8192, 64, 1024, List.of(), 100, 32, 128);

  private final List<List<Slice>> seen = new ArrayList<>();

  @Test
  void predictsMixedPassesThatItNeverRanThoughOneRoundWasSlow() {
    int[] slowdown = {1};
    StepTimes times =
        new StepMeter(
                new Passes(POOL, 100, LONGEST),
                pass -> slowdown[0] * hardware(pass),
                SIZES,
                LONGEST)
            .measure(step -> slowdown[0] = step.contains("round 5") ? 10 : 1);

    SplittableRandom random = new SplittableRandom(1);
    for (int trial = 0; trial < 200; trial++) {
      List<Slice> batch = new ArrayList<>();
      random.ints(1 + random.nextInt(40), 0, 8000).forEach(at -> batch.add(slice(at, 1, true)));
      random
          .ints(random.nextInt(3), 0, 8000)
          .forEach(at -> batch.add(slice(at, 2 + random.nextInt(200), random.nextBoolean())));
      assertThat(times.millis(Slice.shapeOf(batch)))
          .isCloseTo(hardware(batch), withinPercentage(1));
    }
  }

  @Test
  void passesKeepToTheBoundsAndReadOnlyWrittenBlocksThatNoOtherSequenceHas() {
    var _ =
        new StepMeter(new Passes(POOL, 100, LONGEST), this::note, SIZES, LONGEST).measure(_ -> {});

    Set<Integer> written = new HashSet<>();
    for (List<Slice> pass : seen) {
      assertThat(pass.size()).isLessThanOrEqualTo(32);
      assertThat(pass.stream().mapToInt(Slice::length).sum()).isLessThanOrEqualTo(256);
      assertThat(pass.stream().flatMap(slice -> blocks(slice, slice.to()).stream()))
          .doesNotHaveDuplicates();
      for (Slice slice : pass) {
        assertThat(written.containsAll(blocks(slice, slice.from()))).isTrue();
        written.addAll(blocks(slice, slice.to()));
      }
    }
    assertThat(written).hasSize(LONGEST / 64);
  }

  @Test
  void aBatchHasDifferentTokensAndFitsAWindowedPoolThatIsSmallerThanItsSequences() {
    KvLayout windowed =
        new KvLayout("test", 64, List.of(new KvGroup(null, 1, 100), new KvGroup(100, 1, 40)));
    Passes passes = new Passes(windowed, 1 << 20, LONGEST);

    assertThat(passes.chunk(LONGEST - 128, LONGEST)).allSatisfy(windowed::check);
    assertThat(passes.decode(4, 1024))
        .allSatisfy(windowed::check)
        .extracting(slice -> slice.tokens()[slice.from()])
        .doesNotHaveDuplicates();
  }

  private double note(List<Slice> pass) {
    seen.add(pass);
    return hardware(pass);
  }

  private static List<Integer> blocks(Slice slice, int tokens) {
    return Arrays.stream(slice.table(0), 0, POOL.blocksFor(tokens)).boxed().toList();
  }

  /** Milliseconds for the weights, each token, each draw, and each sequence's attention. */
  private static double hardware(List<Slice> batch) {
    double millis = 20;
    for (Slice slice : batch) {
      double pairs = slice.length() * (slice.from() + slice.to()) / 2.0;
      millis += 2 * slice.length() + (slice.draw() == null ? 0 : 0.7);
      millis += Math.max(0.001 * pairs, 0.002 * slice.to());
    }
    return millis;
  }

  private static Slice slice(int from, int length, boolean draws) {
    return new Slice(
        new int[0], from, from + length, new int[0], draws ? SamplingParams.GREEDY : null);
  }
}
