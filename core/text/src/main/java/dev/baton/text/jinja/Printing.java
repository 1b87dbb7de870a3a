package dev.baton.text.jinja;

import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Python's {@code str} and {@code repr}. */
final class Printing {
  /** Half a surrogate pair stands for a character of the template's own, so it is left alone. */
  private static final Pattern ESCAPED = Pattern.compile("[\\\\\\p{C}\\p{Z}&&[^ \\p{Cs}]]");

  private Printing() {}

  static String str(Object value) {
    return value instanceof String text ? text : value == Nothing.UNDEFINED ? "" : repr(value);
  }

  static String repr(Object value) {
    return switch (value) {
      case Nothing nothing -> nothing == Nothing.NONE ? "None" : "Undefined";
      case Boolean flag -> flag ? "True" : "False";
      case Double number -> decimal(number);
      case String text -> quote(text);
      case List<?> list ->
          list.stream().map(Printing::repr).collect(Collectors.joining(", ", "[", "]"));
      case Map<?, ?> dict ->
          dict.entrySet().stream()
              .map(entry -> repr(entry.getKey()) + ": " + repr(entry.getValue()))
              .collect(Collectors.joining(", ", "{", "}"));
      default -> value.toString();
    };
  }

  /** The shortest digits, as in Java, but with an exponent only below 1e-4 and from 1e16. */
  private static String decimal(double number) {
    if (number == 0 || !Double.isFinite(number)) {
      return Double.toString(number).replace("Infinity", "inf").replace("NaN", "nan");
    }
    BigDecimal digits = BigDecimal.valueOf(number).stripTrailingZeros();
    int exponent = digits.precision() - digits.scale() - 1;
    if (exponent < -4 || exponent >= 16) {
      String mantissa = digits.scaleByPowerOfTen(-exponent).toPlainString();
      return String.format(Locale.ROOT, "%se%+03d", mantissa, exponent);
    }
    return digits.setScale(Math.max(1, digits.scale())).toPlainString();
  }

  private static String quote(String text) {
    String inside =
        ESCAPED
            .matcher(text)
            .replaceAll(found -> Matcher.quoteReplacement(escape(found.group().codePointAt(0))));
    return text.contains("'") && !text.contains("\"")
        ? '"' + inside + '"'
        : "'" + inside.replace("'", "\\'") + "'";
  }

  private static String escape(int character) {
    return switch (character) {
      case '\\' -> "\\\\";
      case '\n' -> "\\n";
      case '\r' -> "\\r";
      case '\t' -> "\\t";
      default ->
          String.format(
              character <= 0xff ? "\\x%02x" : character <= 0xffff ? "\\u%04x" : "\\U%08x",
              character);
    };
  }
}
