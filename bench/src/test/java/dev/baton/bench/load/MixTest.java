package dev.baton.bench.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class MixTest {
  private static final Mix CHATS_AND_DOCUMENTS =
      new Mix(List.of(new Mix.Kind(9, 0, 30, 60), new Mix.Kind(1, 100, 400, 4)), 0);

  @Test
  void kindsComeExactlyAsOftenAsTheirWeightsAndShareTheirPrefix() {
    Load load = CHATS_AND_DOCUMENTS.draw(20, 0);
    List<int[]> documents =
        load.requests().stream()
            .filter(r -> r.outputTokens() == 4)
            .map(r -> r.prompt(50_000, 0))
            .toList();
    assertThat(documents).hasSize(2);
    assertThat(Arrays.mismatch(documents.getFirst(), documents.getLast())).isEqualTo(100);
    assertThat(load.inputTokens()).isEqualTo(18 * 30 + 2 * 500);
    assertThat(load.probe().inputTokens()).isEqualTo(500);
  }

  @Test
  void promptsWithNoPrefixShareNothingOnceScaled() {
    Load load = new Mix(List.of(new Mix.Kind(1, 0, 10, 1)), 0).draw(5, 0).scaled(1, 1);

    assertThat(load.requests()).extracting(r -> r.prompt(50_000, 0)[0]).doesNotHaveDuplicates();
    assertThat(load.inputTokens()).isEqualTo(50);
  }

  @Test
  void theSeedDecidesTheLoad() {
    assertThat(CHATS_AND_DOCUMENTS.draw(20, 1))
        .isEqualTo(CHATS_AND_DOCUMENTS.draw(20, 1))
        .isNotEqualTo(CHATS_AND_DOCUMENTS.draw(20, 2));
  }

  @Test
  void arrivalsArePoissonAtTheRateAskedFor() {
    List<Request> requests = CHATS_AND_DOCUMENTS.draw(2001, 0).atRate(4).requests();
    assertThat(requests.getLast().at()).isCloseTo(Duration.ofSeconds(500), Duration.ofMillis(1));
    long longerThanTheMean =
        IntStream.range(1, requests.size())
            .filter(i -> requests.get(i).at().minus(requests.get(i - 1).at()).toMillis() >= 250)
            .count();
    assertThat(longerThanTheMean / 2000.0).isCloseTo(1 / Math.E, within(0.04));
  }

  @Test
  void lengthsVaryOverTheirRangeAndNoFurther() {
    Load load = new Mix(List.of(new Mix.Kind(1, 0, 10, 1)), 0.2).draw(200, 0);
    assertThat(load.requests()).extracting(Request::inputTokens).containsOnly(8, 9, 10, 11, 12);
  }
}
