package dev.baton.text.jinja;

import dev.baton.text.TemplateException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.stream.Stream;

/** The methods of Python's strings and dicts that chat templates call. */
final class Methods {
  private Methods() {}

  static Object call(Object owner, String name, Arguments given) {
    return switch (owner) {
      case String text -> ofString(text, name, given);
      case Map<?, ?> dict -> ofDict(dict, name, given);
      default -> throw unknown(owner, name);
    };
  }

  private static Object ofDict(Map<?, ?> dict, String name, Arguments given) {
    return switch (name) {
      case "items" -> Values.pairs(dict);
      case "keys" -> List.copyOf(dict.keySet());
      case "values" -> List.copyOf(dict.values());
      case "get" -> {
        Object value = dict.get(given.get(0));
        yield value != null ? value : given.get(1, "default", Nothing.NONE);
      }
      default -> throw unknown(dict, name);
    };
  }

  private static Object ofString(String text, String name, Arguments given) {
    return switch (name) {
      case "strip" -> Strings.stripStart(Strings.stripEnd(text, stripped(given)), stripped(given));
      case "lstrip" -> Strings.stripStart(text, stripped(given));
      case "rstrip" -> Strings.stripEnd(text, stripped(given));
      case "startswith" -> choices(given).anyMatch(text::startsWith);
      case "endswith" -> choices(given).anyMatch(text::endsWith);
      case "upper" -> text.toUpperCase(Locale.ROOT);
      case "lower" -> text.toLowerCase(Locale.ROOT);
      case "capitalize" -> Strings.capitalize(text);
      case "title" -> Strings.title(text);
      case "format" -> Strings.format(text, given);
      case "splitlines" -> Strings.lines(text);
      case "join" -> Strings.join(text, Values.items(given.get(0)));
      case "split" ->
          Strings.split(
              text,
              given.get(0, "sep", Nothing.NONE),
              Values.integer(given.get(1, "maxsplit", -1)));
      case "rsplit" ->
          Strings.splitFromEnd(
              text,
              given.get(0, "sep", Nothing.NONE),
              Values.integer(given.get(1, "maxsplit", -1)));
      case "replace" ->
          String.join(
              Values.text(given.get(1)),
              Strings.split(text, given.get(0), Values.integer(given.get(2, "count", -1))));
      case "count" -> Strings.split(text, Values.text(given.get(0)), -1).size() - 1L;
      case "find" -> {
        int at = text.indexOf(Values.text(given.get(0)));
        yield at < 0 ? -1L : (long) text.codePointCount(0, at);
      }
      default -> throw unknown(text, name);
    };
  }

  private static IntPredicate stripped(Arguments given) {
    return given.get(0, "chars", Nothing.NONE) instanceof String chars
        ? character -> chars.indexOf(character) >= 0
        : Strings::isSpace;
  }

  private static Stream<String> choices(Arguments given) {
    List<?> choices = given.get(0) instanceof List<?> list ? list : List.of(given.get(0));
    return choices.stream().map(Values::text);
  }

  private static TemplateException unknown(Object owner, String name) {
    return new TemplateException("cannot call '" + name + "' on " + Values.kind(owner));
  }
}
