package dev.baton.text.reply;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A piece of a format's markup, as a pattern. Every pattern is bounded, and so is the text that a
 * {@link MarkScanner} holds back.
 *
 * @param starts the characters that a match can start with
 */
record Mark(Kind kind, Pattern pattern, String starts) {
  enum Kind {
    /** Up to a call's arguments. Group 1 is the name. */
    HEAD,
    /** After a call's arguments, or after the last call. */
    TAIL,
    /** Up to a value whose type the schema gives. Group 1 is the key. */
    KEY,
    STRING_KEY,
    JSON_KEY,
    VALUE_END,
    FRAME,
    THOUGHT
  }

  private static final String SPACE = "\\s{0,32}+";
  private static final String NAME = "[^\\s<>\"\\[{]{1,256}+";
  private static final Pattern PARTS = Pattern.compile("\\{(?:name|key|any)}|\\s+|(?s:.)[^\\s<{]*");

  /**
   * White space is free wherever the spelling has some, and before a tag. A name that no mark
   * follows ends where arguments or a tag begin.
   */
  static Mark of(Kind kind, String spelling) {
    String text = spelling.strip();
    StringBuilder regex = new StringBuilder();
    Matcher part = PARTS.matcher(text);
    while (part.find()) {
      regex.append(
          switch (part.group()) {
            case "{name}" -> "(" + NAME + ")";
            case "{key}" -> "([^\\n]{0,256}?)";
            case "{any}" -> "[^\\n{]{0,64}?";
            case String blank when blank.isBlank() -> SPACE;
            case String tag when tag.startsWith("<") && part.start() > 0 ->
                SPACE + Pattern.quote(tag);
            default -> Pattern.quote(part.group());
          });
    }
    regex.append(text.endsWith("{name}") ? "(?=" + SPACE + "[<{])" : "");
    return new Mark(kind, Pattern.compile(regex.toString()), text.substring(0, 1));
  }

  /** A value keeps all of its white space but that which the spelling has before its tag. */
  static Mark valueEnd(String spelling) {
    String tag = spelling.strip();
    String space = spelling.substring(0, spelling.indexOf(tag));
    String regex = "(?:%s)?%s".formatted(Pattern.quote(space), Pattern.quote(tag));
    return new Mark(Kind.VALUE_END, Pattern.compile(regex), space + tag.charAt(0));
  }

  static boolean isName(String text) {
    return text.matches(NAME);
  }
}
