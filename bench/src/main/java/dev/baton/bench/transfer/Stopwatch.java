package dev.baton.bench.transfer;

import java.time.Duration;
import java.util.Arrays;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Times work that takes anything from microseconds to a second. */
final class Stopwatch {
  private static final Duration COMPILE = Duration.ofMillis(1500);
  private static final Duration WARM_UP = Duration.ofMillis(400);
  private static final Duration MEASURE = Duration.ofMillis(500);
  private static final int MIN_RUNS = 3;

  private Stopwatch() {}

  static void warmUp(Runnable... works) {
    repeat(works, COMPILE, 1);
  }

  /**
   * The median of each, in nanoseconds. They run in turn, so that the host's noise falls on all.
   */
  static long[] medians(Runnable... works) {
    repeat(works, WARM_UP, 1);
    return repeat(works, MEASURE, MIN_RUNS);
  }

  private static long[] repeat(Runnable[] works, Duration atLeast, int minRuns) {
    LongStream.Builder[] nanos =
        Stream.generate(LongStream::builder).limit(works.length).toArray(LongStream.Builder[]::new);
    long end = System.nanoTime() + atLeast.toNanos();
    for (int run = 0; run < minRuns || end - System.nanoTime() > 0; run++) {
      for (int i = 0; i < works.length; i++) {
        long start = System.nanoTime();
        works[i].run();
        nanos[i].add(System.nanoTime() - start);
      }
    }
    return Arrays.stream(nanos).mapToLong(times -> median(times.build())).toArray();
  }

  static long median(LongStream values) {
    long[] sorted = values.sorted().toArray();
    return sorted[sorted.length / 2];
  }
}
