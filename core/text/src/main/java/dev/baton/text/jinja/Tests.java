package dev.baton.text.jinja;

import dev.baton.text.TemplateException;
import java.util.List;
import java.util.Map;

/** What may follow {@code is}, and the comparisons, which Jinja also offers as tests. */
final class Tests {
  private Tests() {}

  static boolean holds(String name, Object value, Arguments given) {
    Object other = given.get(0);
    return switch (name) {
      case "defined" -> value != Nothing.UNDEFINED;
      case "undefined" -> value == Nothing.UNDEFINED;
      case "none" -> value == Nothing.NONE;
      case "true", "false" -> value.equals(Boolean.valueOf(name));
      case "boolean" -> value instanceof Boolean;
      case "string" -> value instanceof String;
      case "number" -> value instanceof Number || value instanceof Boolean;
      case "integer" -> value instanceof Number && !(value instanceof Double);
      case "float" -> value instanceof Double;
      case "mapping" -> value instanceof Map;
      case "iterable", "sequence" ->
          value instanceof List
              || value instanceof Map
              || value instanceof String
              || value == Nothing.UNDEFINED;
      case "even" -> Values.integer(value) % 2 == 0;
      case "odd" -> Values.integer(value) % 2 != 0;
      case "divisibleby" -> Values.integer(value) % Values.integer(other) == 0;
      case "sameas" -> value.equals(other);
      case "in" -> Operators.contains(other, value);
      case "==", "eq", "equalto" -> Operators.equal(value, other);
      case "!=", "ne" -> !Operators.equal(value, other);
      case "<", "lt", "lessthan" -> Operators.compare(value, other) < 0;
      case "<=", "le" -> Operators.compare(value, other) <= 0;
      case ">", "gt", "greaterthan" -> Operators.compare(value, other) > 0;
      case ">=", "ge" -> Operators.compare(value, other) >= 0;
      default -> throw new TemplateException("the test '" + name + "' is not supported");
    };
  }
}
