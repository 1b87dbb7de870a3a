package dev.baton.text.jinja;

import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * transformers' {@code tojson}, which is Python's {@code json.dumps}. A model has learned its
 * spacing, numbers and escapes, and Jackson's differ in each.
 *
 * @param indent one level of it, or {@link Nothing#NONE} for a single line
 */
record Json(
    StringBuilder out, boolean ascii, Object indent, String comma, String colon, boolean sorted) {
  static String write(Object value, Arguments given) {
    Object width = given.get(1, "indent", Nothing.NONE);
    Object indent = width instanceof Number ? Operators.multiply(" ", width) : width;
    List<String> usual = List.of(indent == Nothing.NONE ? ", " : ",", ": ");
    List<?> separators = given.get(2, "separators", usual) instanceof List<?> own ? own : usual;
    Json json =
        new Json(
            new StringBuilder(),
            given.flag(0, "ensure_ascii"),
            indent,
            Values.text(separators.getFirst()),
            Values.text(separators.getLast()),
            given.flag(3, "sort_keys"));
    json.write(value, 0);
    return Rendering.current().budget.spendOn(json.out.toString());
  }

  private void write(Object value, int depth) {
    switch (value) {
      case String text -> quote(text);
      case List<?> list -> enclose('[', list, item -> write(item, depth + 1), ']', depth);
      case Map<?, ?> dict ->
          enclose('{', members(dict), pair -> member(pair, depth + 1), '}', depth);
      default -> out.append(scalar(value));
    }
  }

  private static String scalar(Object value) {
    return switch (value) {
      case Nothing nothing when nothing == Nothing.NONE -> "null";
      case Boolean flag -> flag.toString();
      case Double number when !Double.isFinite(number) -> number.toString();
      case Number number -> Printing.repr(number);
      default -> throw Values.expected("a value that JSON can hold", value);
    };
  }

  private List<List<Object>> members(Map<?, ?> dict) {
    List<List<Object>> pairs = Values.pairs(dict);
    return sorted
        ? pairs.stream().sorted(Comparator.comparing(List::getFirst, Operators::compare)).toList()
        : pairs;
  }

  private void member(List<Object> pair, int depth) {
    quote(pair.getFirst() instanceof String text ? text : scalar(pair.getFirst()));
    out.append(colon);
    write(pair.getLast(), depth);
  }

  private <T> void enclose(char open, List<T> parts, Consumer<T> writer, char close, int depth) {
    Budget budget = Rendering.current().budget;
    out.append(open);
    for (int i = 0; i < parts.size(); i++) {
      out.append(i == 0 ? "" : comma);
      newLine(depth + 1);
      writer.accept(parts.get(i));
      budget.requireLength(out.length());
    }
    if (!parts.isEmpty()) {
      newLine(depth);
    }
    out.append(close);
  }

  private void newLine(int depth) {
    if (indent instanceof String level) {
      out.append('\n').repeat(level, depth);
    }
  }

  /** Half a surrogate pair stands for a character of the template's own, so it is left alone. */
  private void quote(String text) {
    out.append('"');
    text.codePoints()
        .forEach(character -> {
          int named = "\"\\\n\r\t\b\f".indexOf(character);
          if (named >= 0) {
            out.append('\\').append("\"\\nrtbf".charAt(named));
          } else if (character < ' '
              || (ascii
                  && character > '~'
                  && Character.getType(character) != Character.SURROGATE)) {
            for (char unit : Character.toChars(character)) {
              out.append("\\u").append(HexFormat.of().toHexDigits(unit));
            }
          } else {
            out.appendCodePoint(character);
          }
        });
    out.append('"');
  }
}
