package dev.baton.bench.plot;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** A range with round ends and ticks, which holds some values. */
record Axis(List<Double> ticks, boolean logarithmic) {
  private static final int MOST_STEPS = 6;

  /** From 0. */
  static Axis linear(DoubleStream values) {
    double most = values.filter(value -> value > 0).max().orElse(1);
    double step =
        round(most / MOST_STEPS)
            .filter(value -> value * MOST_STEPS >= most)
            .findFirst()
            .orElseThrow();
    int steps = (int) Math.ceil(most / step - 1e-9);
    return new Axis(IntStream.rangeClosed(0, steps).mapToObj(i -> i * step).toList(), false);
  }

  static Axis logarithmic(DoubleStream values) {
    double[] sorted = values.filter(value -> value > 0).sorted().toArray();
    double least = sorted.length == 0 ? 1 : sorted[0];
    double most = sorted.length == 0 ? 1 : sorted[sorted.length - 1];
    List<Double> ticks = new ArrayList<>();
    boolean wide = most / least > 300;
    Iterator<Double> round = (wide ? powers(least) : round(least)).iterator();
    while (ticks.size() < 2 || ticks.getLast() < most) {
      double tick = round.next();
      if (tick <= least) {
        ticks.clear();
      }
      ticks.add(tick);
    }
    return new Axis(ticks, true);
  }

  /** From 0 at the first tick to 1 at the last. */
  double place(double value) {
    double first = ticks.getFirst();
    return logarithmic
        ? Math.log(Math.max(value, first) / first) / Math.log(ticks.getLast() / first)
        : value / ticks.getLast();
  }

  /** 1, 2, 5, 10, 20 and so on, from the power of ten below a value. */
  private static DoubleStream round(double from) {
    return powers(from).flatMap(power -> DoubleStream.of(power, 2 * power, 5 * power));
  }

  private static DoubleStream powers(double from) {
    return DoubleStream.iterate(Math.pow(10, Math.floor(Math.log10(from))), power -> power * 10);
  }
}
