package dev.baton.bench.transfer;

import java.time.Duration;
import java.util.stream.LongStream;

/** Times work that takes anything from microseconds to a second. */
final class Stopwatch {
  private static final Duration WARM_UP = Duration.ofMillis(700);
  private static final Duration MEASURE = Duration.ofMillis(700);
  private static final int MIN_RUNS = 3;

  private Stopwatch() {}

  static long medianNanos(Runnable work) {
    repeat(work, WARM_UP, 1);
    long[] nanos = repeat(work, MEASURE, MIN_RUNS);
    return nanos[nanos.length / 2];
  }

  private static long[] repeat(Runnable work, Duration atLeast, int minRuns) {
    LongStream.Builder nanos = LongStream.builder();
    long end = System.nanoTime() + atLeast.toNanos();
    for (int run = 0; run < minRuns || end - System.nanoTime() > 0; run++) {
      long start = System.nanoTime();
      work.run();
      nanos.add(System.nanoTime() - start);
    }
    return nanos.build().sorted().toArray();
  }
}
