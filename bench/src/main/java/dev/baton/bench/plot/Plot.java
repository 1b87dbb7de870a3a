package dev.baton.bench.plot;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Lines whose values are 0 or more.
 *
 * @param across names the x axis and its unit
 * @param rule a dashed level, such as a limit
 * @param logarithmic whether the y axis is
 * @param notes lines under the title. One of them or the title names the y axis
 */
public record Plot(
    String title,
    String across,
    List<Line> lines,
    @Nullable Rule rule,
    boolean logarithmic,
    List<String> notes) {
  /** The label may be empty. */
  public record Point(double x, double y, String label) {}

  /** Its points are joined in their order. Lines of one name look alike. */
  public record Line(String name, List<Point> points) {}

  public record Rule(String name, double y) {}

  /** The plots side by side, as an {@code svg} element, which is also a whole file. */
  public static String svg(List<Plot> plots) {
    return new Drawing(plots).svg();
  }
}
