package dev.baton.text.jinja;

import dev.baton.text.TemplateException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Python's {@code '%s' % value}, which is also the filter {@code format}. */
final class PercentFormat {
  private static final Pattern CONVERSION =
      Pattern.compile(
          "%(?:\\((?<key>[^)]*)\\))?(?<flags>[-+0]*)(?<width>\\d{0,3})"
              + "(?:\\.(?<precision>\\d{1,3}))?(?<type>.?)");

  private final Object operand;
  private final Iterator<?> values;
  private long length;

  private PercentFormat(Object operand) {
    this.operand = operand;
    this.values = (operand instanceof List<?> tuple ? tuple : List.of(operand)).iterator();
  }

  /** The operand is a list of values, a dict for {@code %(name)s}, or else the one value. */
  static String apply(String format, Object operand) {
    PercentFormat formatter = new PercentFormat(operand);
    String text =
        CONVERSION.matcher(format).replaceAll(it -> Matcher.quoteReplacement(formatter.write(it)));
    if (formatter.values.hasNext() && !(operand instanceof Map)) {
      throw new TemplateException("a format has more values than places for them");
    }
    return Rendering.current().budget.spendOn(text);
  }

  private String write(MatchResult conversion) {
    String digits = conversion.group("precision");
    int precision = digits == null ? -1 : Integer.parseInt(digits);
    String text =
        switch (conversion.group("type")) {
          case "%" -> "%";
          case "s" -> pad(cut(Printing.str(next(conversion)), precision), conversion, false);
          case "r" -> pad(cut(Printing.repr(next(conversion)), precision), conversion, false);
          case "d", "i" -> pad(whole(next(conversion)).toString(), conversion, true);
          case "x" -> pad(whole(next(conversion)).toString(16), conversion, true);
          case "f" -> pad(fixed(next(conversion), precision < 0 ? 6 : precision), conversion, true);
          default ->
              throw new TemplateException(
                  "the format '" + conversion.group() + "' is not supported");
        };
    length += text.length();
    Rendering.current().budget.requireLength(length);
    return text;
  }

  private Object next(MatchResult conversion) {
    String key = conversion.group("key");
    if (key == null && values.hasNext()) {
      return values.next();
    }
    if (key != null && operand instanceof Map<?, ?> dict && dict.containsKey(key)) {
      return Values.orUndefined(dict.get(key));
    }
    throw new TemplateException("the format '" + conversion.group() + "' has no value");
  }

  private static String cut(String text, int precision) {
    return precision < 0 ? text : (String) Subscripts.slice(text, 0L, (long) precision, 1);
  }

  private static BigInteger whole(Object value) {
    return exact(value).toBigInteger();
  }

  private static String fixed(Object value, int precision) {
    return exact(value).setScale(precision, RoundingMode.HALF_EVEN).toPlainString();
  }

  /** Python rounds a float's binary value, where Java's formatter rounds its shortest digits. */
  private static BigDecimal exact(Object value) {
    return switch (value) {
      case Double number -> new BigDecimal(number);
      case Number number -> new BigDecimal(number.toString());
      case Boolean flag -> flag ? BigDecimal.ONE : BigDecimal.ZERO;
      default -> throw Values.expected("a number", value);
    };
  }

  private static String pad(String bare, MatchResult conversion, boolean numeric) {
    String flags = conversion.group("flags");
    String text = numeric && flags.contains("+") && !bare.startsWith("-") ? "+" + bare : bare;
    int width = Integer.parseInt("0" + conversion.group("width"));
    int missing = Math.max(0, width - text.codePointCount(0, text.length()));
    if (flags.contains("-")) {
      return text + " ".repeat(missing);
    }
    if (numeric && flags.contains("0")) {
      int sign = text.startsWith("-") || text.startsWith("+") ? 1 : 0;
      return text.substring(0, sign) + "0".repeat(missing) + text.substring(sign);
    }
    return " ".repeat(missing) + text;
  }
}
