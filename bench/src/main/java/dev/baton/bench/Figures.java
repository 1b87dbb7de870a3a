package dev.baton.bench;

import java.math.BigDecimal;
import java.math.MathContext;

/** Numbers as people read them. */
public final class Figures {
  private Figures() {}

  /** To three digits or to a whole number, whichever says more: 0.0125, 2.5, 1234. */
  public static String brief(double value) {
    return Math.abs(value) >= 100
        ? Long.toString(Math.round(value))
        : BigDecimal.valueOf(value).round(new MathContext(3)).stripTrailingZeros().toPlainString();
  }
}
