package dev.baton.text.schema;

import dev.baton.protocol.grammar.Grammar;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.stream.Stream;

/** Terms for unsigned decimals. The comparisons hold for strings that are {@link #unsigned}. */
final class Decimals {
  /** As many as a 64-bit integer has. */
  static final int MAX_WHOLE_DIGITS = 19;

  private static final int DOUBLE_DIGITS = 15;

  /** Each remainder, or each multiple below 1, takes a state. */
  private static final BigDecimal MAX_MULTIPLES = BigDecimal.valueOf(1000);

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

  /** No integer, and of so few digits that a double tells it from its neighbours. */
  Term fraction() {
    Term pointed =
        terms.concat(
            digits(1, Grammar.UNBOUNDED),
            terms.text("."),
            digits(0, Grammar.UNBOUNDED),
            between('1', '9'),
            terms.all);
    return terms.and(pointed, terms.repeat(terms.any, 0, DOUBLE_DIGITS + 1));
  }

  /** The number, with its sign and any zeros after its point. */
  Term spellings(BigDecimal number) {
    String text = number.stripTrailingZeros().toPlainString();
    Term zeros = terms.repeat(terms.text("0"), 0, Grammar.UNBOUNDED);
    return terms.concat(
        terms.text(text),
        text.contains(".") ? zeros : terms.optional(terms.concat(terms.text("."), zeros)));
  }

  Term atLeast(BigDecimal bound) {
    return bound.signum() <= 0 ? terms.all : compared(bound, true);
  }

  Term atMost(BigDecimal bound) {
    return bound.signum() < 0 ? terms.nothing : compared(bound, false);
  }

  /** Whether {@link #multipleOf} takes this divisor, which has no trailing zeros. */
  static boolean hasMultiplesOf(BigDecimal divisor) {
    if (divisor.scale() <= 0) {
      return new BigDecimal(divisor.unscaledValue()).compareTo(MAX_MULTIPLES) <= 0;
    }
    return isPowerOfTen(divisor)
        || (BigDecimal.ONE.remainder(divisor).signum() == 0
            && divisor.multiply(MAX_MULTIPLES).compareTo(BigDecimal.ONE) >= 0);
  }

  /** A power of ten below 1 is left to the scale. */
  Term multipleOf(BigDecimal divisor) {
    if (divisor.scale() > 0) {
      return isPowerOfTen(divisor) ? terms.all : inStepsOf(divisor);
    }
    Term zero = terms.text("0");
    Term leading = terms.of(new Term.Multiple(divisor.unscaledValue().intValueExact(), 0));
    return terms.or(
        zero, terms.concat(leading, terms.repeat(zero, -divisor.scale(), -divisor.scale())));
  }

  private static boolean isPowerOfTen(BigDecimal number) {
    return number.unscaledValue().equals(BigInteger.ONE);
  }

  /** For a divisor of 1, only the digits after the point matter. */
  private Term inStepsOf(BigDecimal step) {
    Term[] fractions =
        Stream.iterate(step, part -> part.compareTo(BigDecimal.ONE) < 0, step::add)
            .map(part ->
                terms.text(part.stripTrailingZeros().toPlainString().substring("0.".length())))
            .toArray(Term[]::new);
    Term zeros = terms.repeat(terms.text("0"), 0, Grammar.UNBOUNDED);
    Term fraction = terms.concat(terms.text("."), terms.optional(terms.or(fractions)), zeros);
    return terms.concat(digits(1, Grammar.UNBOUNDED), terms.optional(fraction));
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
