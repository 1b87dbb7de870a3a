package dev.baton.bench.plot;

import java.util.List;

/**
 * Lines over the rate of requests, whose values are 0 or more.
 *
 * @param title names the y axis and its unit
 * @param rule a dashed level, such as a limit
 * @param logarithmic whether the y axis is
 */
record Plot(String title, List<Line> lines, Rule rule, boolean logarithmic) {
  record Point(double x, double y) {}

  /** Its points are joined in their order. Lines of one name look alike. */
  record Line(String name, List<Point> points) {}

  record Rule(String name, double y) {}
}
