package dev.baton.text.jinja;

import dev.baton.text.TemplateException;
import java.math.BigDecimal;
import java.util.AbstractList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Python's values as Java objects: strings, numbers, booleans, lists, maps and {@link Nothing}. */
final class Values {
  private Values() {}

  /** A deep copy, so that a template cannot change its caller's data. */
  static Object fromJson(@Nullable Object value) {
    return switch (value) {
      case null -> Nothing.NONE;
      case Integer number -> number.longValue();
      case BigDecimal number -> number.doubleValue();
      case Collection<?> list -> list.stream().map(Values::fromJson).toList();
      case Map<?, ?> map -> {
        Map<Object, Object> dict = new LinkedHashMap<>();
        map.forEach((key, entry) -> dict.put(fromJson(key), fromJson(entry)));
        yield dict;
      }
      default -> value;
    };
  }

  static Object orUndefined(@Nullable Object value) {
    return value == null ? Nothing.UNDEFINED : value;
  }

  static boolean isTrue(Object value) {
    return switch (value) {
      case Nothing _ -> false;
      case Boolean flag -> flag;
      case Number number -> number.doubleValue() != 0;
      case String text -> !text.isEmpty();
      case List<?> list -> !list.isEmpty();
      case Map<?, ?> dict -> !dict.isEmpty();
      default -> true;
    };
  }

  /** What a loop over the value visits. */
  static List<?> items(Object value) {
    return switch (value) {
      case List<?> list -> list;
      case Map<?, ?> dict -> List.copyOf(dict.keySet());
      case String text -> characters(text);
      case Nothing nothing when nothing == Nothing.UNDEFINED -> List.of();
      default -> throw expected("a list", value);
    };
  }

  /** The {@link #items} of a value, for a caller that goes through them all. */
  static List<?> visited(Object value) {
    return Rendering.current().budget.spendOn(items(value));
  }

  /** A view, since a template that looks at one end of a long message needs few of them. */
  private static List<String> characters(String text) {
    int[] points = text.codePoints().toArray();
    return new AbstractList<>() {
      @Override
      public String get(int index) {
        return Character.toString(points[index]);
      }

      @Override
      public int size() {
        return points.length;
      }
    };
  }

  static List<List<Object>> pairs(Object value) {
    if (value instanceof Map<?, ?> dict) {
      return dict.entrySet().stream().map(e -> List.<Object>of(e.getKey(), e.getValue())).toList();
    }
    throw expected("a dict", value);
  }

  static String text(Object value) {
    if (value instanceof String text) {
      return text;
    }
    throw expected("a string", value);
  }

  static int integer(Object value) {
    if (value instanceof Long || value instanceof Integer) {
      return Math.clamp(((Number) value).longValue(), -Integer.MAX_VALUE, Integer.MAX_VALUE);
    }
    throw expected("a whole number", value);
  }

  /** The value's kind, for a message. The value itself may be long, or private. */
  static String kind(Object value) {
    return switch (value) {
      case Nothing nothing -> nothing == Nothing.NONE ? "null" : "a missing value";
      case Boolean _ -> "a boolean";
      case Number _ -> "a number";
      case String _ -> "a string";
      case List<?> _ -> "a list";
      case Map<?, ?> _ -> "a dict";
      default -> "a function";
    };
  }

  static TemplateException expected(String kind, Object value) {
    return new TemplateException("expected " + kind + ", but found " + kind(value));
  }
}
