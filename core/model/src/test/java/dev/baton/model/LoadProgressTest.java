package dev.baton.model;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class LoadProgressTest {
  private static final long GB = 1_000_000_000;

  private final List<String> lines = new ArrayList<>();
  private long nanos;
  private final LoadProgress progress = new LoadProgress(16 * GB, () -> nanos, lines::add);

  @Test
  void aLongLoadIsShownEveryFewSecondsAndAtItsEnd() {
    load(Duration.ofMillis(500));

    assertThat(lines)
        .containsExactly(
            "Loading weights: 37% (6,000 of 16,000 MB) at 2,000 MB/s",
            "Loading weights: 75% (12,000 of 16,000 MB) at 2,000 MB/s",
            "Loading weights: 100% (16,000 of 16,000 MB) at 2,000 MB/s");
  }

  @Test
  void aQuickLoadIsSilent() {
    load(LoadProgress.INTERVAL.dividedBy(17));

    assertThat(lines).isEmpty();
  }

  private void load(Duration eachGigabyte) {
    for (int i = 0; i < 16; i++) {
      nanos += eachGigabyte.toNanos();
      progress.add(GB);
    }
  }
}
