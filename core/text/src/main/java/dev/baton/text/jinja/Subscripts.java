package dev.baton.text.jinja;

import dev.baton.text.TemplateException;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** {@code a.b}, {@code a[i]} and {@code a[i:j:k]}. Strings count in code points. */
final class Subscripts {
  private Subscripts() {}

  static Object item(Object owner, Object key) {
    if (owner == Nothing.UNDEFINED) {
      throw new TemplateException("cannot read " + Printing.repr(key) + " of a missing value");
    }
    if (owner instanceof Map<?, ?> dict) {
      return Values.orUndefined(dict.get(key));
    }
    if ((owner instanceof List || owner instanceof String) && key instanceof Long index) {
      List<?> items = Values.items(owner);
      long at = index < 0 ? index + items.size() : index;
      return at >= 0 && at < items.size() ? items.get((int) at) : Nothing.UNDEFINED;
    }
    return Nothing.UNDEFINED;
  }

  /** What follows a dot: a name, or an index as in {@code parts.0}. */
  static Object member(Object owner, String name) {
    return item(owner, Character.isDigit(name.charAt(0)) ? Long.valueOf(name) : name);
  }

  /** Follows the {@code attribute} of a filter, such as {@code function.name}. */
  static Object path(Object owner, Object path) {
    Object value = owner;
    for (String key : Printing.str(path).split("\\.", -1)) {
      value = member(value, key);
    }
    return value;
  }

  static Object slice(Object owner, Object start, Object stop, Object step) {
    List<?> items = Values.items(owner);
    int by = step == Nothing.NONE ? 1 : Values.integer(step);
    if (by == 0) {
      throw new TemplateException("a slice's step cannot be zero");
    }
    int size = items.size();
    int lowest = by > 0 ? 0 : -1;
    int from = start == Nothing.NONE ? (by > 0 ? 0 : size - 1) : bound(start, size, lowest);
    int to = stop == Nothing.NONE ? (by > 0 ? size : -1) : bound(stop, size, lowest);
    Stream<?> taken =
        LongStream.iterate(from, i -> by > 0 ? i < to : i > to, i -> i + by)
            .mapToObj(i -> items.get((int) i));
    Budget budget = Rendering.current().budget;
    return budget.spendOn(
        owner instanceof String
            ? taken
                .collect(StringBuilder::new, StringBuilder::append, StringBuilder::append)
                .toString()
            : taken.toList());
  }

  private static int bound(Object given, int size, int lowest) {
    int index = Values.integer(given);
    return Math.clamp(index < 0 ? index + size : index, lowest, size + lowest);
  }
}
