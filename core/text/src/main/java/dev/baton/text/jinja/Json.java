package dev.baton.text.jinja;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * transformers' {@code tojson}, which is Python's {@code json.dumps}. A model has learned its
 * spacing, numbers and escapes, and Jackson's differ in each.
 *
 * @param indent one level of it, or {@link Nothing#NONE} for a single line
 */
record Json(boolean ascii, Object indent, String comma, String colon, boolean sorted) {
  static String write(Object value, Arguments given) {
    Object width = given.get(1, "indent", Nothing.NONE);
    Object indent = width instanceof Number ? Operators.multiply(" ", width) : width;
    List<String> usual = List.of(indent == Nothing.NONE ? ", " : ",", ": ");
    List<?> separators = given.get(2, "separators", usual) instanceof List<?> own ? own : usual;
    return new Json(
            given.flag(0, "ensure_ascii"),
            indent,
            Values.text(separators.getFirst()),
            Values.text(separators.getLast()),
            given.flag(3, "sort_keys"))
        .write(value, 0);
  }

  private String write(Object value, int depth) {
    return switch (value) {
      case Nothing nothing when nothing == Nothing.NONE -> "null";
      case Boolean flag -> flag.toString();
      case Double number when !Double.isFinite(number) -> number.toString();
      case Number number -> Printing.repr(number);
      case String text -> quote(text);
      case List<?> list ->
          enclose("[", list.stream().map(item -> write(item, depth + 1)), "]", depth);
      case Map<?, ?> dict -> enclose("{", members(dict, depth + 1), "}", depth);
      default -> throw Values.expected("a value that JSON can hold", value);
    };
  }

  private Stream<String> members(Map<?, ?> dict, int depth) {
    Stream<List<Object>> pairs = Values.pairs(dict).stream();
    if (sorted) {
      pairs = pairs.sorted(Comparator.comparing(List::getFirst, Operators::compare));
    }
    return pairs.map(pair -> key(pair.getFirst()) + colon + write(pair.getLast(), depth));
  }

  private String key(Object key) {
    return quote(key instanceof String text ? text : write(key, 0));
  }

  private String enclose(String open, Stream<String> parts, String close, int depth) {
    String inside = parts.collect(Collectors.joining(comma + newLine(depth + 1)));
    return open + (inside.isEmpty() ? "" : newLine(depth + 1) + inside + newLine(depth)) + close;
  }

  private String newLine(int depth) {
    return indent instanceof String level ? "\n" + level.repeat(depth) : "";
  }

  private String quote(String text) {
    StringBuilder quoted = new StringBuilder("\"");
    for (int i = 0; i < text.length(); i++) {
      char character = text.charAt(i);
      int named = "\"\\\n\r\t\b\f".indexOf(character);
      if (named >= 0) {
        quoted.append('\\').append("\"\\nrtbf".charAt(named));
      } else if (character < ' ' || (ascii && character > '~')) {
        quoted.append("\\u%04x".formatted((int) character));
      } else {
        quoted.append(character);
      }
    }
    return quoted.append('"').toString();
  }
}
