package dev.baton.text.jinja;

import dev.baton.text.TemplateException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import jinjava.de.odysseus.el.misc.NumberOperations;
import jinjava.de.odysseus.el.misc.TypeConverter;

/** Python's operators. Jinjava's convert between strings, numbers and booleans; these do not. */
final class Operators {
  /** Templates repeat a margin or a rule. A wild count must not fill the heap. */
  private static final int LONGEST_REPETITION = 100_000;

  private Operators() {}

  static Object add(Object left, Object right) {
    if (left instanceof String a && right instanceof String b) {
      return Rendering.current().budget.spendOn(a + b);
    }
    if (left instanceof List<?> a && right instanceof List<?> b) {
      return Rendering.current().budget.spendOn(Stream.concat(a.stream(), b.stream()).toList());
    }
    if (left instanceof Number && right instanceof Number) {
      return NumberOperations.add(TypeConverter.DEFAULT, left, right);
    }
    throw cannot("add", left, right);
  }

  static Object multiply(Object left, Object right) {
    if (left instanceof Number && right instanceof Number) {
      return NumberOperations.mul(TypeConverter.DEFAULT, left, right);
    }
    if (left instanceof Number) {
      return multiply(right, left);
    }
    int times = Math.max(0, Values.integer(right));
    long length = left instanceof List<?> list ? list.size() : Values.text(left).length();
    if (Math.max(length, 1) * times > LONGEST_REPETITION) {
      throw new TemplateException("a repetition may be at most " + LONGEST_REPETITION + " long");
    }
    return left instanceof List<?> list
        ? Collections.nCopies(times, list).stream().flatMap(List::stream).toList()
        : Values.text(left).repeat(times);
  }

  static Object modulo(Object left, Object right) {
    if (left instanceof String format) {
      return PercentFormat.apply(format, right);
    }
    return (long) Math.floorMod(Values.integer(left), Values.integer(right));
  }

  static boolean equal(Object left, Object right) {
    return (isNumeric(left) && isNumeric(right))
        ? number(left) == number(right)
        : left.equals(right);
  }

  static int compare(Object left, Object right) {
    if (left instanceof String a && right instanceof String b) {
      return a.compareTo(b);
    }
    if (isNumeric(left) && isNumeric(right)) {
      return Double.compare(number(left), number(right));
    }
    throw cannot("compare", left, right);
  }

  static boolean contains(Object whole, Object part) {
    return switch (whole) {
      case String text -> text.contains(Values.text(part));
      case Map<?, ?> dict -> dict.containsKey(part);
      default -> Values.visited(whole).stream().anyMatch(item -> equal(item, part));
    };
  }

  private static boolean isNumeric(Object value) {
    return value instanceof Number || value instanceof Boolean;
  }

  private static double number(Object value) {
    return value instanceof Boolean flag ? (flag ? 1 : 0) : ((Number) value).doubleValue();
  }

  private static TemplateException cannot(String verb, Object left, Object right) {
    return new TemplateException(
        "cannot " + verb + " " + Values.kind(left) + " and " + Values.kind(right));
  }
}
