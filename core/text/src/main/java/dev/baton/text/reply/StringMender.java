package dev.baton.text.reply;

import java.util.HexFormat;

/**
 * Rewrites one string as JSON's, a character at a time. It may have single quotes, raw line breaks
 * and backslashes that escape nothing.
 */
final class StringMender {
  private static final int UNICODE_ESCAPE_LENGTH = 6;

  private final char quote;
  private final StringBuilder out;

  /** An escape that is not whole yet, from its backslash on. */
  private final StringBuilder escape = new StringBuilder();

  /** Starts after the opening quote. */
  StringMender(char quote, StringBuilder out) {
    this.quote = quote;
    this.out = out.append('"');
  }

  /** Returns whether this character has closed the string. */
  boolean closesWith(char next) {
    if (!escape.isEmpty() && continuesEscape(next)) {
      return false;
    }
    if (next == quote) {
      out.append('"');
      return true;
    }
    switch (next) {
      case '\\' -> escape.append(next);
      case '"' -> out.append("\\\"");
      case '\n' -> out.append("\\n");
      default -> {
        if (next < ' ') {
          out.append("\\u").append(HexFormat.of().toHexDigits(next));
        } else {
          out.append(next);
        }
      }
    }
    return false;
  }

  private boolean continuesEscape(char next) {
    boolean isFirst = escape.length() == 1;
    boolean fits = isFirst ? "\"\\/bfnrtu'".indexOf(next) >= 0 : HexFormat.isHexDigit(next);
    if (!fits) {
      out.append('\\').append(escape);
    } else if (next == '\'') {
      out.append(next);
    } else if (escape.append(next).length() == UNICODE_ESCAPE_LENGTH || (isFirst && next != 'u')) {
      out.append(escape);
    } else {
      return true;
    }
    escape.setLength(0);
    return fits;
  }
}
