package dev.baton.bench.plot;

import java.util.List;
import java.util.stream.Stream;

/**
 * Lines over two axes, whose values are 0 or more.
 *
 * @param rules dashed levels, such as a limit
 * @param logarithmic whether the y axis is
 */
public record Plot(
    String title, String xLabel, List<Line> lines, List<Rule> rules, boolean logarithmic) {
  public record Point(double x, double y) {}

  /** Its points are joined in their order. */
  public record Line(String name, List<Point> points) {}

  public record Rule(String name, double y) {}

  /** The title names the y axis and its unit. */
  public static Plot of(String title, String xLabel, List<Line> lines) {
    return new Plot(title, xLabel, lines, List.of(), false);
  }

  public Plot withRule(String name, double y) {
    return new Plot(
        title,
        xLabel,
        lines,
        Stream.concat(rules.stream(), Stream.of(new Rule(name, y))).toList(),
        logarithmic);
  }

  public Plot withLogarithmicY() {
    return new Plot(title, xLabel, lines, rules, true);
  }

  /** An {@code svg} element, which is also a whole file. */
  public String svg() {
    return svg(List.of(this));
  }

  /** Plots side by side, over one legend. Lines of one name look alike. */
  public static String svg(List<Plot> plots) {
    return new Drawing(plots).svg();
  }
}
