package dev.baton.bench.plan;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ContestTest {
  private static final List<Layout> LAYOUTS =
      IntStream.rangeClosed(1, 6).mapToObj(count -> Layout.replicas(count, 128)).toList();

  @Test
  void theWinnerIsWithinOneStepOfTheBestWhateverTheOrderAndTheGuess() {
    SplittableRandom random = new SplittableRandom(1);
    for (int trial = 0; trial < 300; trial++) {
      double[] goodputs = random.doubles(LAYOUTS.size(), 0, 40).toArray();
      double best = Arrays.stream(goodputs).max().orElseThrow();

      Winner winner =
          new Contest((layout, rate) -> rate <= goodputs[layout.nodes() - 1])
              .among(LAYOUTS, random.nextDouble(1, 100));

      assertThat(winner.rate()).isBetween(best / 1.022, goodputs[winner.layout().nodes() - 1]);
      assertThat(winner.goodput().missedAt()).isGreaterThan(best);
    }
  }

  @Test
  void aRivalThatIsNoBetterTakesOneRun() {
    List<Layout> tried = new ArrayList<>();

    Winner winner =
        new Contest((layout, rate) -> tried.add(layout) && rate <= 10).among(LAYOUTS, 3);

    assertThat(winner.layout()).isEqualTo(LAYOUTS.getFirst());
    assertThat(tried).containsOnlyOnceElementsOf(LAYOUTS.subList(1, LAYOUTS.size()));
  }

  @Test
  void theEndsOfTheSearchAreToldAsBounds() {
    assertThat(new Contest((_, _) -> false).among(LAYOUTS, 1).rate()).isZero();
    assertThat(new Contest((_, _) -> true).among(LAYOUTS, 1).goodput().missedAt()).isNull();
  }
}
