package dev.baton.text;

import java.util.regex.Pattern;

/** What Unicode says of characters, where Java has no single call for it. */
public final class Characters {
  private static final Pattern LONE_SURROGATE = Pattern.compile("\\p{Cs}");

  private Characters() {}

  /** Counts characters in UTF-8 that may start or end inside one. */
  public static int begunBy(byte[] bytes) {
    int count = 0;
    for (byte b : bytes) {
      boolean continuation = (b & 0xC0) == 0x80;
      count += continuation ? 0 : 1;
    }
    return count;
  }

  /** With U+FFFD for each half of a surrogate pair that stands alone. */
  public static String wellFormed(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (Character.isSurrogate(text.charAt(i)) && isAlone(text, i)) {
        return LONE_SURROGATE.matcher(text).replaceAll("\uFFFD");
      }
    }
    return text;
  }

  private static boolean isAlone(String text, int at) {
    boolean high = Character.isHighSurrogate(text.charAt(at));
    return Character.isBmpCodePoint(high ? text.codePointAt(at) : text.codePointBefore(at + 1));
  }

  /** Unicode's White_Space, which is {@code \s} in a tokenizer's splitter. */
  static boolean isWhitespace(int character) {
    return Character.isSpaceChar(character)
        || (character >= '\t' && character <= '\r')
        || character == 0x85;
  }

  static boolean isMark(int character) {
    int type = Character.getType(character);
    return type == Character.NON_SPACING_MARK || type == Character.COMBINING_SPACING_MARK;
  }
}
