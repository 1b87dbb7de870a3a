package dev.baton.text.jinja;

import dev.baton.text.TemplateException;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;

/** What may follow {@code |}. Jinjava's own filters serve where they give Jinja's result. */
final class Filters {
  private Filters() {}

  static Object apply(String name, Object value, Arguments given) {
    return switch (name) {
      case "tojson" -> Json.write(value, given);
      case "string", "safe" -> Printing.str(value);
      case "trim" -> Methods.call(Printing.str(value), "strip", given);
      case "upper", "lower", "capitalize", "replace" ->
          Methods.call(Printing.str(value), name, given);
      case "format" ->
          PercentFormat.apply(
              Printing.str(value), given.named().isEmpty() ? given.positional() : given.named());
      case "indent" -> indent(Values.text(value), given);
      case "default", "d" ->
          value == Nothing.UNDEFINED || (given.flag(1, "boolean") && !Values.isTrue(value))
              ? given.get(0, "default_value", "")
              : value;
      case "length", "count" ->
          (long)
              (value instanceof String text
                  ? text.codePointCount(0, text.length())
                  : Values.items(value).size());
      case "list" -> Values.items(value);
      case "first" -> Subscripts.item(Values.items(value), 0L);
      case "last" -> Subscripts.item(Values.items(value), -1L);
      case "reverse" -> Subscripts.slice(value, Nothing.NONE, Nothing.NONE, -1);
      case "join" -> join(Values.visited(value), given);
      case "items" -> value == Nothing.UNDEFINED ? List.of() : Values.pairs(value);
      case "map" -> Values.visited(value).stream().map(item -> map(item, given)).toList();
      case "select", "reject", "selectattr", "rejectattr" -> select(name, value, given);
      case "unique" -> unique(Values.visited(value), key(given, 0));
      case "sort" -> sort(Values.visited(value), key(given, 1), given.flag(0, "reverse"));
      case "min", "max" -> {
        List<?> sorted = sort(Values.visited(value), key(given, 0), name.equals("max"));
        yield Subscripts.item(sorted, 0L);
      }
      case "dictsort" -> dictsort(value, given);
      case "abs", "int", "float" -> jinjavas(name, value, given);
      default -> throw new TemplateException("the filter '" + name + "' is not supported");
    };
  }

  private static Object jinjavas(String name, Object value, Arguments given) {
    Rendering rendering = Rendering.current();
    return Values.fromJson(
        rendering
            .getContext()
            .getFilter(name)
            .filter(value, rendering, given.positional().toArray(), given.named()));
  }

  private static String indent(String text, Arguments given) {
    Object width = given.get(0, "width", 4);
    String margin = Values.text(width instanceof String ? width : Operators.multiply(" ", width));
    String rest =
        text.replaceAll(
            given.flag(2, "blank") ? "\\R" : "\\R(?!\\R|\\z)",
            Matcher.quoteReplacement("\n" + margin));
    return given.flag(1, "first") ? margin + rest : rest;
  }

  private static String join(List<?> items, Arguments given) {
    Object attribute = given.get(1, "attribute", Nothing.NONE);
    return Strings.join(
        Printing.str(given.get(0, "d", "")),
        items.stream().map(item -> attribute(item, attribute)).toList());
  }

  private static Object map(Object item, Arguments given) {
    Object attribute = given.named().get("attribute");
    if (attribute == null) {
      return apply(Values.text(given.get(0)), item, given.from(1));
    }
    Object value = Subscripts.path(item, attribute);
    return value == Nothing.UNDEFINED ? given.named().getOrDefault("default", value) : value;
  }

  private static List<?> select(String name, Object items, Arguments given) {
    Object attribute = name.endsWith("attr") ? given.get(0) : Nothing.NONE;
    Arguments test = given.from(name.endsWith("attr") ? 1 : 0);
    return (Values.isTrue(items) ? Values.visited(items) : List.of())
        .stream()
            .filter(item -> passes(attribute(item, attribute), test) == name.startsWith("select"))
            .toList();
  }

  private static boolean passes(Object value, Arguments test) {
    return test.positional().isEmpty()
        ? Values.isTrue(value)
        : Tests.holds(Values.text(test.get(0)), value, test.from(1));
  }

  private static List<?> unique(List<?> items, Function<Object, Object> key) {
    Set<Object> seen = new HashSet<>();
    return items.stream().filter(item -> seen.add(key.apply(item))).toList();
  }

  private static List<?> dictsort(Object dict, Arguments given) {
    long by = given.get(1, "by", "key").equals("key") ? 0 : 1;
    return sort(
        Values.pairs(dict), key(by, given.flag(0, "case_sensitive")), given.flag(2, "reverse"));
  }

  private static List<?> sort(List<?> items, Function<Object, Object> key, boolean reverse) {
    Comparator<Object> order = Comparator.comparing(key, Operators::compare);
    return items.stream().sorted(reverse ? order.reversed() : order).toList();
  }

  /** Reads {@code case_sensitive} and {@code attribute}, which follow each other from an index. */
  private static Function<Object, Object> key(Arguments given, int index) {
    return key(
        given.get(index + 1, "attribute", Nothing.NONE), given.flag(index, "case_sensitive"));
  }

  private static Function<Object, Object> key(Object attribute, boolean caseSensitive) {
    return item -> {
      Object key = attribute(item, attribute);
      return key instanceof String text && !caseSensitive ? text.toLowerCase(Locale.ROOT) : key;
    };
  }

  private static Object attribute(Object item, Object path) {
    return path == Nothing.NONE ? item : Subscripts.path(item, path);
  }
}
