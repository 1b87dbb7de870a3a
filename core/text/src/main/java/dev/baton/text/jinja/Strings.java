package dev.baton.text.jinja;

import dev.baton.text.TemplateException;
import java.util.List;
import java.util.Locale;
import java.util.function.IntPredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Python's string operations, where Java's differ. */
final class Strings {
  private static final Pattern SPACES = Pattern.compile("[\\p{IsWhite_Space}\\x1c-\\x1f]+");
  private static final Pattern LINE_END = Pattern.compile("\\R|[\\x1c-\\x1e]");
  private static final Pattern WORD = Pattern.compile("\\p{LC}+");
  private static final Pattern PLACE = Pattern.compile("\\{\\{|}}|\\{([^{}]*)}");

  private Strings() {}

  /** Unlike Java's whitespace, Python's includes the spaces that do not break. */
  static boolean isSpace(int character) {
    return Character.isWhitespace(character)
        || Character.isSpaceChar(character)
        || character == 0x85;
  }

  static String stripStart(String text, IntPredicate stripped) {
    int start = 0;
    while (start < text.length() && stripped.test(text.codePointAt(start))) {
      start = text.offsetByCodePoints(start, 1);
    }
    return text.substring(start);
  }

  static String stripEnd(String text, IntPredicate stripped) {
    int end = text.length();
    while (end > 0 && stripped.test(text.codePointBefore(end))) {
      end = text.offsetByCodePoints(end, -1);
    }
    return text.substring(0, end);
  }

  /** Splits at a separator, or at runs of whitespace for none, at most so often if not negative. */
  static List<String> split(String text, Object separator, int most) {
    int limit = most < 0 ? -1 : most + 1;
    if (separator == Nothing.NONE) {
      return withoutEmptyLast(List.of(SPACES.split(stripStart(text, Strings::isSpace), limit)));
    }
    if (Values.text(separator).isEmpty()) {
      throw new TemplateException("cannot split at an empty string");
    }
    if (!text.contains(Values.text(separator))) {
      return List.of(text);
    }
    return List.of(text.split(Pattern.quote(Values.text(separator)), limit));
  }

  static List<String> splitFromEnd(String text, Object separator, int most) {
    Object mirrored = separator instanceof String given ? reverse(given) : separator;
    return split(reverse(text), mirrored, most).reversed().stream().map(Strings::reverse).toList();
  }

  static List<String> lines(String text) {
    return withoutEmptyLast(List.of(LINE_END.split(text, -1)));
  }

  static String join(String separator, List<?> items) {
    return items.stream().map(Printing::str).collect(Collectors.joining(separator));
  }

  /** {@code str.format}, for places that are empty or hold an index or a name. */
  static String format(String format, Arguments given) {
    StringBuilder text = new StringBuilder();
    Matcher place = PLACE.matcher(format);
    int next = 0;
    while (place.find()) {
      String name = place.group(1);
      Object value =
          switch (name) {
            case null -> place.group().substring(1);
            case "" -> given.get(next++);
            case String index when index.matches("\\d{1,9}") -> given.get(Integer.parseInt(index));
            default -> given.named().getOrDefault(name, Nothing.UNDEFINED);
          };
      if (value == Nothing.UNDEFINED) {
        throw new TemplateException("the format '" + place.group() + "' has no value");
      }
      place.appendReplacement(text, Matcher.quoteReplacement(Printing.str(value)));
      Rendering.current().budget.requireLength(text.length());
    }
    return Rendering.current().budget.spendOn(place.appendTail(text).toString());
  }

  static String capitalize(String text) {
    if (text.isEmpty()) {
      return text;
    }
    return Character.toString(Character.toTitleCase(text.codePointAt(0)))
        + text.substring(text.offsetByCodePoints(0, 1)).toLowerCase(Locale.ROOT);
  }

  static String title(String text) {
    return WORD.matcher(text).replaceAll(word -> capitalize(word.group()));
  }

  private static List<String> withoutEmptyLast(List<String> parts) {
    return parts.getLast().isEmpty() ? parts.subList(0, parts.size() - 1) : parts;
  }

  private static String reverse(String text) {
    return new StringBuilder(text).reverse().toString();
  }
}
