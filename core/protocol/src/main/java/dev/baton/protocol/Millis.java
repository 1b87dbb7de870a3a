package dev.baton.protocol;

import java.math.BigDecimal;
import java.time.Duration;

/** A latency limit as a user writes it: milliseconds, with no unit. */
public final class Millis {
  private static final double LEAST = 0.001;
  private static final double MOST = Duration.ofDays(1).toMillis();

  private Millis() {}

  /** The complaint about a bad {@code text} starts with {@code name}. */
  public static double parse(String name, String text) {
    double millis = numberIn(text);
    if (millis >= LEAST && millis <= MOST) {
      return millis;
    }
    throw new IllegalArgumentException(
        "%s must be milliseconds with no unit, such as 500 or 12.5, from 0.001 to a day, not '%s'"
            .formatted(name, text));
  }

  /** {@code Double.parseDouble} would take "1d" for 1. */
  private static double numberIn(String text) {
    try {
      return new BigDecimal(text.strip()).doubleValue();
    } catch (NumberFormatException e) {
      return Double.NaN;
    }
  }
}
