package dev.baton.text.schema;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * The rule for the numbers of a clause. Runs of digits are bounded, so that a model cannot loop.
 */
final class Numbers {
  private static final int MAX_FRACTION_DIGITS = 20;
  private static final BigDecimal GREATEST = BigDecimal.TEN.pow(Decimals.MAX_WHOLE_DIGITS);

  private final Syntax syntax;
  private final Terms terms;
  private final Decimals decimals;
  private final Map<List<?>, Integer> known = new HashMap<>();

  /** {@code sign} is 1 for a lower bound and -1 for an upper one. */
  private record Bound(BigDecimal value, int sign, boolean exclusive) {
    boolean admits(BigDecimal number) {
      return sign * number.subtract(value).signum() >= (exclusive ? 1 : 0);
    }

    /** The nearest number of this scale that it admits, even after rounding to a double. */
    BigDecimal nearest(int scale) {
      RoundingMode inwards = sign > 0 ? RoundingMode.CEILING : RoundingMode.FLOOR;
      BigDecimal edge = value.min(GREATEST).max(GREATEST.negate());
      if (exclusive && scale > 0) {
        edge = BigDecimal.valueOf(Math.nextAfter(edge.doubleValue(), sign * Double.MAX_VALUE));
      }
      BigDecimal rounded = edge.setScale(scale, inwards);
      return admits(rounded) ? rounded : rounded.add(BigDecimal.valueOf(sign, scale));
    }
  }

  Numbers(Syntax syntax) {
    this.syntax = syntax;
    terms = syntax.terms;
    decimals = new Decimals(terms);
  }

  /** By way of a double unless it is an integer, which keeps a wild exponent out of the sums. */
  static BigDecimal decimal(JsonNode number) {
    return number.isIntegralNumber()
        ? new BigDecimal(number.bigIntegerValue())
        : BigDecimal.valueOf(number.doubleValue());
  }

  static boolean admits(Clause clause, JsonNode number) {
    BigDecimal value = decimal(number);
    return bounds(clause).stream().allMatch(bound -> bound.admits(value))
        && clause.with("multipleOf").stream()
            .allMatch(schema -> value.remainder(decimal(schema.get("multipleOf"))).signum() == 0);
  }

  int rule(Difference numbers, boolean fractions) {
    Clause clause = numbers.clause();
    int scale = fractions ? MAX_FRACTION_DIGITS : 0;
    List<BigDecimal> divisors = new ArrayList<>();
    for (Schema schema : clause.with("multipleOf")) {
      syntax.budget.at(schema.path(), "multipleOf");
      BigDecimal divisor = decimal(schema.get("multipleOf")).stripTrailingZeros();
      if (!Decimals.hasMultiplesOf(divisor)) {
        throw schema.refusal(
            "multipleOf", "must be a small integer, a power of ten or a divisor of 1");
      }
      scale = Math.min(scale, Math.max(0, divisor.scale()));
      divisors.add(divisor);
    }
    List<Bound> bounds = bounds(clause);
    int digits = scale;
    List<Clause> rivals =
        Stream.of(JsonType.INTEGER, JsonType.FRACTION)
            .flatMap(type -> numbers.rivals(type).stream())
            .distinct()
            .toList();
    return known.computeIfAbsent(
        List.of(bounds, divisors, digits, rivals),
        _ -> {
          if (bounds.isEmpty() && divisors.isEmpty() && rivals.isEmpty() && digits > 0) {
            return syntax.plain.matching(
                signed(
                    terms.concat(decimals.unsigned(digits), terms.optional(decimals.exponent()))));
          }
          Term term = term(bounds, divisors, digits);
          for (Clause rival : rivals) {
            term = terms.and(term, escaping(rival, digits));
          }
          return syntax.plain.matching(term);
        });
  }

  /** Numbers that are beyond a bound of the rival, or are not of its type, steps or list. */
  private Term escaping(Clause rival, int scale) {
    List<Term> ways = new ArrayList<>();
    for (Bound bound : bounds(rival)) {
      ways.add(
          term(List.of(new Bound(bound.value, -bound.sign, !bound.exclusive)), List.of(), scale));
    }
    if (!rival.types().contains(JsonType.FRACTION)) {
      ways.add(signed(decimals.fraction()));
    }
    for (Schema schema : rival.with("multipleOf")) {
      BigDecimal divisor = decimal(schema.get("multipleOf")).stripTrailingZeros();
      if (divisor.scale() <= 0 && Decimals.hasMultiplesOf(divisor)) {
        Term others = terms.and(decimals.unsigned(0), terms.not(decimals.multipleOf(divisor)));
        ways.add(signed(terms.or(others, decimals.fraction())));
      }
    }
    if (Constants.areListed(rival)) {
      Term[] listed =
          Constants.listed(rival).stream()
              .filter(Keywords::isFinite)
              .map(value -> decimals.spellings(decimal(value)))
              .toArray(Term[]::new);
      Term exact = signed(terms.or(decimals.unsigned(0), decimals.fraction()));
      ways.add(terms.and(exact, terms.not(terms.or(listed))));
    }
    return terms.or(ways.toArray(Term[]::new));
  }

  private Term signed(Term unsigned) {
    return terms.concat(terms.optional(terms.text("-")), unsigned);
  }

  private Term term(List<Bound> bounds, List<BigDecimal> divisors, int scale) {
    Term shape = decimals.unsigned(scale);
    for (BigDecimal divisor : divisors) {
      shape = terms.and(shape, decimals.multipleOf(divisor));
    }
    Term positive = shape;
    Term negative = terms.and(shape, terms.not(decimals.atMost(BigDecimal.ZERO)));
    for (Bound bound : bounds) {
      BigDecimal edge = bound.nearest(scale);
      positive =
          terms.and(positive, bound.sign > 0 ? decimals.atLeast(edge) : decimals.atMost(edge));
      negative =
          terms.and(
              negative,
              bound.sign > 0 ? decimals.atMost(edge.negate()) : decimals.atLeast(edge.negate()));
    }
    return terms.or(positive, terms.concat(terms.text("-"), negative));
  }

  private static List<Bound> bounds(Clause clause) {
    List<Bound> bounds = new ArrayList<>();
    for (Schema schema : clause.schemas()) {
      addBounds(schema.get("minimum"), schema.get("exclusiveMinimum"), 1, bounds);
      addBounds(schema.get("maximum"), schema.get("exclusiveMaximum"), -1, bounds);
    }
    return bounds;
  }

  /** In draft 4, {@code exclusive} is a flag on the other. */
  private static void addBounds(JsonNode plain, JsonNode exclusive, int sign, List<Bound> bounds) {
    if (plain.isNumber()) {
      bounds.add(new Bound(decimal(plain), sign, exclusive.isBoolean() && exclusive.asBoolean()));
    }
    if (exclusive.isNumber()) {
      bounds.add(new Bound(decimal(exclusive), sign, true));
    }
  }
}
