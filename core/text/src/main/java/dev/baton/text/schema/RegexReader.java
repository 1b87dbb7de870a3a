package dev.baton.text.schema;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A place in a regular expression. It reads characters, escapes and classes as sets. */
final class RegexReader {
  private static final CodePoints WORD =
      CodePoints.range('a', 'z')
          .union(CodePoints.range('A', 'Z'))
          .union(CodePoints.DIGITS)
          .union(CodePoints.of("_"));
  private static final Pattern CODED =
      Pattern.compile(
          "x(\\p{XDigit}{2})|u(\\p{XDigit}{4})|u\\{(10\\p{XDigit}{4}|\\p{XDigit}{1,5})}");
  private static final Pattern PAIR =
      Pattern.compile("u([dD][89abAB]\\p{XDigit}{2})\\\\u([dD][c-fC-F]\\p{XDigit}{2})");
  private static final Pattern PROPERTY = Pattern.compile("([pP])\\{([\\w=]{1,40})}");

  private final String pattern;
  private final Budget budget;
  private int at;

  RegexReader(String pattern, Budget budget) {
    this.pattern = pattern;
    this.budget = budget;
  }

  boolean isAtEnd() {
    return at == pattern.length();
  }

  boolean sees(String text) {
    return pattern.startsWith(text, at);
  }

  boolean take(String text) {
    boolean seen = sees(text);
    at += seen ? text.length() : 0;
    return seen;
  }

  @Nullable Matcher take(Pattern expected) {
    Matcher matcher = expected.matcher(pattern).region(at, pattern.length());
    if (!matcher.lookingAt()) {
      return null;
    }
    at = matcher.end();
    return matcher;
  }

  /** Whatever matches one character. */
  CodePoints characters() {
    if (sees("*") || sees("+") || sees("?")) {
      throw malformed();
    }
    if (take(".")) {
      return CodePoints.LINE_ENDS.complement();
    }
    return take("[") ? bracketed() : member();
  }

  SchemaException malformed() {
    return budget.refusal("is not a regular expression; see its character " + at);
  }

  SchemaException unsupported(String what) {
    return budget.refusal("has " + what + ", which is not supported");
  }

  private CodePoints bracketed() {
    boolean negated = take("^");
    CodePoints set = CodePoints.NONE;
    while (!take("]")) {
      if (sees("[:")) {
        throw unsupported("a POSIX class");
      }
      CodePoints some = member();
      set = set.union(!sees("-]") && take("-") ? range(some, member()) : some);
      budget.spend(set.flips().length);
    }
    return negated ? set.complement() : set;
  }

  /** Beside a class such as {@code \w}, a hyphen stands for itself. */
  private CodePoints range(CodePoints first, CodePoints last) {
    if (!isSingle(first) || !isSingle(last)) {
      return first.union(last).union(CodePoints.of("-"));
    }
    if (first.flips()[0] > last.flips()[0]) {
      throw malformed();
    }
    return CodePoints.range(first.flips()[0], last.flips()[0]);
  }

  private CodePoints member() {
    return take("\\") ? escape() : single(next());
  }

  private CodePoints escape() {
    Matcher pair = take(PAIR);
    if (pair != null) {
      return single(Character.toCodePoint((char) hex(pair.group(1)), (char) hex(pair.group(2))));
    }
    Matcher coded = take(CODED);
    if (coded != null) {
      return single(hex(coded.group().replaceAll("[xu{}]", "")));
    }
    Matcher property = take(PROPERTY);
    if (property != null) {
      CodePoints set =
          Categories.named(property.group(2))
              .orElseThrow(() -> unsupported("\\" + property.group()));
      return property.group(1).equals("p") ? set : set.complement();
    }
    int letter = next();
    return switch (letter) {
      case 'd' -> CodePoints.DIGITS;
      case 'D' -> CodePoints.DIGITS.complement();
      case 'w' -> WORD;
      case 'W' -> WORD.complement();
      case 's' -> CodePoints.WHITESPACE;
      case 'S' -> CodePoints.WHITESPACE.complement();
      case 't', 'n', 'v', 'f', 'r' -> single('\t' + "tnvfr".indexOf(letter));
      default -> {
        if (letter != '_' && WORD.contains(letter)) {
          throw unsupported("\\" + (char) letter);
        }
        yield single(letter);
      }
    };
  }

  private int next() {
    if (isAtEnd()) {
      throw malformed();
    }
    int point = pattern.codePointAt(at);
    at += Character.charCount(point);
    return point;
  }

  private static int hex(String digits) {
    return Integer.parseInt(digits, 16);
  }

  private static CodePoints single(int point) {
    return CodePoints.range(point, point);
  }

  private static boolean isSingle(CodePoints set) {
    return set.flips().length == 2 && set.flips()[1] == set.flips()[0] + 1;
  }
}
