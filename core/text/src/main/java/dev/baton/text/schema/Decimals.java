package dev.baton.text.schema;

import dev.baton.protocol.grammar.Grammar;
import java.math.BigDecimal;

/** Terms for unsigned decimals. The comparisons hold for strings that are {@link #unsigned}. */
final class Decimals {
  /** As many as a 64-bit integer has. */
  static final int MAX_WHOLE_DIGITS = 19;

  private final Terms terms;

  Decimals(Terms terms) {
    this.terms = terms;
  }

  /** With at most {@code scale} digits after the point. */
  Term unsigned(int scale) {
    Term whole =
        terms.or(terms.text("0"), terms.concat(between('1', '9'), digits(0, MAX_WHOLE_DIGITS - 1)));
    return terms.concat(whole, terms.optional(terms.concat(terms.text("."), digits(1, scale))));
  }

  /** Two digits keep every number finite as a double. */
  Term exponent() {
    Term sign = terms.optional(terms.chars(CodePoints.of("+-")));
    return terms.concat(terms.chars(CodePoints.of("eE")), sign, digits(1, 2));
  }

  Term atLeast(BigDecimal bound) {
    return bound.signum() <= 0 ? terms.all : compared(bound, true);
  }

  Term atMost(BigDecimal bound) {
    return bound.signum() < 0 ? terms.nothing : compared(bound, false);
  }

  /** For a divisor without trailing zeros. One below 1 is left to the scale. */
  Term multipleOf(BigDecimal divisor) {
    if (divisor.scale() > 0) {
      return terms.all;
    }
    Term zero = terms.text("0");
    Term leading = terms.of(new Term.Multiple(divisor.unscaledValue().intValueExact(), 0));
    return terms.or(
        zero, terms.concat(leading, terms.repeat(zero, -divisor.scale(), -divisor.scale())));
  }

  /** Equal to the bound, or equal up to a digit that is beyond it, or of another length. */
  private Term compared(BigDecimal bound, boolean above) {
    String text = bound.stripTrailingZeros().toPlainString();
    text = text.contains(".") ? text : text + ".";
    int point = text.indexOf('.');
    Term fraction = terms.optional(terms.concat(terms.text("."), terms.all));
    Term rest = above ? terms.all : terms.repeat(terms.text("0"), 0, Grammar.UNBOUNDED);
    for (int at = text.length() - 1; at >= 0; at--) {
      char same = text.charAt(at);
      rest = terms.concat(between(same, same), rest);
      if (at != point) {
        Term beyond = above ? between(same + 1, '9') : between('0', same - 1);
        Term free =
            at > point ? terms.all : terms.concat(digits(point - at - 1, point - at - 1), fraction);
        rest = terms.or(rest, terms.concat(beyond, free));
      }
      if (at >= point && (!above || point == text.length() - 1)) {
        rest = terms.optional(rest);
      }
    }
    Term otherLength = above ? digits(point + 1, Grammar.UNBOUNDED) : digits(1, point - 1);
    return terms.or(rest, terms.concat(otherLength, fraction));
  }

  private Term digits(int least, int most) {
    return terms.repeat(between('0', '9'), least, most);
  }

  private Term between(int first, int last) {
    return terms.chars(CodePoints.range(first, last));
  }
}
