package dev.baton.bench.plan;

import dev.baton.bench.load.Goodput;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.function.IntPredicate;

/**
 * Finds which of some layouts has the most goodput, on the assumption that one that misses at a
 * rate also misses at every higher one. So a rival needs only one run, a step above the leader's
 * goodput. All contests try the same rates, and their results can be compared.
 */
public record Contest(BiPredicate<Layout, Double> passes) {
  /** Rates lie 2.2% apart. */
  private static final int STEPS_PER_DOUBLING = 32;

  /** How many steps from the guess a search goes, each way: a factor of 64. */
  private static final int REACH = 6 * STEPS_PER_DOUBLING;

  private static final int FIRST_STRIDE = 2;

  /**
   * The best of the layouts, with its goodput.
   *
   * @param layouts the likeliest winner first; the earlier wins a draw
   * @param guess requests a second
   */
  public Winner among(List<Layout> layouts, double guess) {
    int start = (int) Math.round(STEPS_PER_DOUBLING * Math.log(guess) / Math.log(2));
    int floor = start - REACH;
    int ceiling = start + REACH;
    Layout leader = layouts.getFirst();
    IntPredicate first = at(leader);
    int best = first.test(start) ? climb(first, start, ceiling) : descend(first, start, floor);
    for (Layout rival : layouts.subList(1, layouts.size())) {
      if (best < ceiling && at(rival).test(best + 1)) {
        leader = rival;
        best = climb(at(rival), best + 1, ceiling);
      }
    }
    Double missedAt = best == ceiling ? null : rate(best + 1);
    return new Winner(leader, new Goodput(best < floor ? 0 : rate(best), missedAt));
  }

  private IntPredicate at(Layout layout) {
    return step -> passes.test(layout, rate(step));
  }

  private static int climb(IntPredicate passes, int passed, int ceiling) {
    for (int stride = FIRST_STRIDE; passed < ceiling; stride *= 2) {
      int next = Math.min(ceiling, passed + stride);
      if (!passes.test(next)) {
        return bisect(passes, passed, next);
      }
      passed = next;
    }
    return ceiling;
  }

  /** Below the floor if nothing passes. */
  private static int descend(IntPredicate passes, int missed, int floor) {
    for (int stride = FIRST_STRIDE; missed > floor; stride *= 2) {
      int next = Math.max(floor, missed - stride);
      if (passes.test(next)) {
        return bisect(passes, next, missed);
      }
      missed = next;
    }
    return floor - 1;
  }

  private static int bisect(IntPredicate passes, int passed, int missed) {
    if (missed - passed == 1) {
      return passed;
    }
    int middle = Math.floorDiv(passed + missed, 2);
    return passes.test(middle) ? bisect(passes, middle, missed) : bisect(passes, passed, middle);
  }

  private static double rate(int step) {
    return Math.pow(2, (double) step / STEPS_PER_DOUBLING);
  }
}
