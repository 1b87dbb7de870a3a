package dev.baton.protocol.cost;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.List;

/** A time as a function of a count. It is linear between its points, and goes on so beyond them. */
public record Curve(@JsonValue List<Point> points) {
  /** One measurement. */
  public record Point(double tokens, double millis) {}

  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  public Curve {
    points = List.copyOf(points);
    if (points.size() < 2) {
      throw new IllegalArgumentException("a curve needs at least two points");
    }
    double last = -1;
    for (Point point : points) {
      if (!(point.tokens() > last && point.millis() >= 0 && Double.isFinite(point.millis()))) {
        throw new IllegalArgumentException(
            "a curve's tokens must rise, and its times must be 0 or more");
      }
      last = point.tokens();
    }
  }

  /** The line through the origin and this point. */
  public static Curve line(double tokens, double millis) {
    return new Curve(List.of(new Point(0, 0), new Point(tokens, millis)));
  }

  public double millis(double tokens) {
    int upper = Math.clamp(lastPointBefore(tokens) + 1, 1, points.size() - 1);
    Point from = points.get(upper - 1);
    Point to = points.get(upper);
    double slope = (to.millis() - from.millis()) / (to.tokens() - from.tokens());
    return Math.max(0, from.millis() + slope * (tokens - from.tokens()));
  }

  /** The index of the last point with fewer tokens, or -1. */
  public int lastPointBefore(double tokens) {
    int low = -1;
    for (int high = points.size(); high - low > 1; ) {
      int middle = (low + high) / 2;
      if (points.get(middle).tokens() < tokens) {
        low = middle;
      } else {
        high = middle;
      }
    }
    return low;
  }
}
