package dev.baton.text.reply;

import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Rewrites one value as JSON, a character at a time, and mends the slips that have one reading:
 * commas, brackets, bare keys and Python's spellings. Valid JSON stays as it is. What it has
 * written is always the start of a valid value, so it can be streamed.
 */
final class JsonMender {
  private enum Expected {
    VALUE,
    KEY,
    COLON,
    COMMA,
    NOTHING
  }

  private static final Pattern LITERAL =
      Pattern.compile("true|false|null|-?(0|[1-9]\\d*)(\\.\\d+)?([eE][+-]?\\d+)?");
  private static final Map<String, String> PYTHON =
      Map.of("True", "true", "False", "false", "None", "null");

  /** Stands in {@link #closers} for the second of two opening braces. */
  private static final char DOUBLED = ' ';

  private final StringBuilder out;
  private final StringBuilder closers = new StringBuilder();

  /** White space and a comma, which wait for what follows them. */
  private final StringBuilder gap = new StringBuilder();

  private final StringBuilder word = new StringBuilder();
  private @Nullable StringMender string;
  private Expected expected = Expected.VALUE;

  JsonMender(StringBuilder out) {
    this.out = out;
  }

  /** Returns false if the value has ended before this character, or cannot be mended. */
  boolean accept(char next) {
    if (string != null) {
      if (string.closesWith(next)) {
        string = null;
        endToken();
      }
      return true;
    }
    if (Character.isLetterOrDigit(next) || "_$.+-".indexOf(next) >= 0) {
      boolean fits = !word.isEmpty() || beginToken();
      word.append(fits ? String.valueOf(next) : "");
      return fits;
    }
    return endWord() && !isWhole() && punctuate(next);
  }

  boolean isWhole() {
    return expected == Expected.NOTHING;
  }

  boolean inString() {
    return string != null;
  }

  /** The model has said that the value is over, so only its last brackets can be missing. */
  void close() {
    boolean closes = string == null && endWord();
    while (closes && !closers.isEmpty()) {
      closes = closeBracket();
    }
  }

  /** What it has taken and not written. */
  String rest() {
    return gap.toString() + word;
  }

  private boolean punctuate(char next) {
    switch (next) {
      case ' ', '\t', '\r', '\n' -> gap.append(closers.isEmpty() ? "" : next);
      case ',' -> {
        if (expected == Expected.COMMA) {
          comma(gap.length());
        }
        return !inMember();
      }
      case ':' -> {
        if (expected != Expected.COLON) {
          return false;
        }
        writeGap().append(next);
        expected = Expected.VALUE;
      }
      case '"', '\'', '{', '[' -> {
        return open(next);
      }
      case '}', ']' -> {
        // A spare ']' must not end the outermost object, which may have more members.
        return (next == ']' && closers.length() == 1 && inObject()) || closeBracket();
      }
      default -> {
        return false;
      }
    }
    return true;
  }

  private boolean open(char next) {
    if (expected == Expected.COMMA && !gap.isEmpty()) {
      comma(0);
    }
    boolean isQuote = next == '"' || next == '\'';
    if (expected == Expected.KEY && !isQuote) {
      boolean isDoubled = next == '{' && gap.isEmpty();
      closers.append(isDoubled ? DOUBLED : "");
      return isDoubled;
    }
    if (!beginToken()) {
      return false;
    }
    if (isQuote) {
      string = new StringMender(next, out);
    } else {
      out.append(next);
      closers.append(next == '{' ? '}' : ']');
      expected = next == '{' ? Expected.KEY : Expected.VALUE;
    }
    return true;
  }

  private boolean closeBracket() {
    if (inMember()) {
      return false;
    }
    int last = closers.length() - 1;
    boolean isDoubled = closers.charAt(last) == DOUBLED;
    boolean awaitsFirstKey = isDoubled && expected == Expected.KEY && gap.indexOf(",") < 0;
    out.append(gap.toString().replace(",", ""));
    out.append(isDoubled ? "" : closers.charAt(last));
    gap.setLength(0);
    closers.setLength(last);
    if (!awaitsFirstKey) {
      expected = last == 0 ? Expected.NOTHING : Expected.COMMA;
    }
    return true;
  }

  private void comma(int place) {
    gap.insert(place, ',');
    expected = inObject() ? Expected.KEY : Expected.VALUE;
  }

  private boolean beginToken() {
    boolean fits = expected == Expected.KEY || expected == Expected.VALUE;
    if (fits) {
      writeGap();
    }
    return fits;
  }

  private boolean endWord() {
    if (word.isEmpty()) {
      return true;
    }
    String literal = PYTHON.getOrDefault(word.toString(), word.toString());
    if (expected == Expected.KEY) {
      out.append('"').append(word).append('"');
    } else if (LITERAL.matcher(literal).matches()) {
      out.append(literal);
    } else {
      return false;
    }
    word.setLength(0);
    endToken();
    return true;
  }

  private void endToken() {
    if (expected == Expected.KEY) {
      expected = Expected.COLON;
    } else {
      expected = closers.isEmpty() ? Expected.NOTHING : Expected.COMMA;
    }
  }

  private StringBuilder writeGap() {
    out.append(gap);
    gap.setLength(0);
    return out;
  }

  private boolean inObject() {
    return closers.isEmpty() || closers.charAt(closers.length() - 1) != ']';
  }

  /** Whether a key still lacks its value. */
  private boolean inMember() {
    return expected == Expected.COLON || (expected == Expected.VALUE && inObject());
  }
}
