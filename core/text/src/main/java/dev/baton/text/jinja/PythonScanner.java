package dev.baton.text.jinja;

import com.hubspot.jinjava.el.ext.ExtendedScanner;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Jinjava's scanner, with Python's string escapes and without Java EL's keywords. */
final class PythonScanner extends ExtendedScanner {
  private static final Set<String> PLAIN_NAMES =
      Set.of("empty", "null", "div", "mod", "eq", "ne", "lt", "le", "gt", "ge", "instanceof");
  private static final Pattern STRING = Pattern.compile(Source.STRING, Pattern.DOTALL);
  private static final Pattern NUMBER = Pattern.compile("\\d+(\\.\\d+)?([eE][-+]?\\d+)?");
  private static final Pattern ESCAPE =
      Pattern.compile(
          "\\\\(x\\p{XDigit}{2}|u\\p{XDigit}{4}|U\\p{XDigit}{8}|[0-7]{1,3}|[\n\\\\'\"bfnrt])");

  PythonScanner(String input) {
    super(input);
  }

  @Override
  protected @Nullable Token keyword(String name) {
    return PLAIN_NAMES.contains(name) ? null : super.keyword(name);
  }

  /**
   * Jinjava reads the {@code +1} of {@code i+1} as an absolute value, and {@code a.0} as a float.
   */
  @Override
  protected Token nextEval() throws ScanException {
    return switch (getInput().charAt(getPosition())) {
      case '+' -> fixed(Symbol.PLUS);
      case '.' -> fixed(Symbol.DOT);
      default -> super.nextEval();
    };
  }

  @Override
  protected Token nextNumber() {
    String digits =
        NUMBER
            .matcher(getInput().substring(getPosition()))
            .results()
            .findFirst()
            .orElseThrow()
            .group();
    return token(digits.matches("\\d+") ? Symbol.INTEGER : Symbol.FLOAT, digits, digits.length());
  }

  @Override
  protected Token nextString() throws ScanException {
    Matcher literal = STRING.matcher(getInput()).region(getPosition(), getInput().length());
    if (!literal.lookingAt()) {
      throw new ScanException(getPosition(), "unterminated string", "a quote");
    }
    String inside = getInput().substring(literal.start() + 1, literal.end() - 1);
    String text =
        ESCAPE.matcher(inside).replaceAll(escape -> Matcher.quoteReplacement(unescape(escape)));
    return token(Symbol.STRING, text, literal.end() - literal.start());
  }

  private static String unescape(MatchResult escape) {
    return switch (escape.group(1).charAt(0)) {
      case 'x', 'u', 'U' -> Character.toString(Integer.parseInt(escape.group(1).substring(1), 16));
      default -> escape.group().translateEscapes();
    };
  }
}
