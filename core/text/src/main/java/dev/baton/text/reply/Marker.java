package dev.baton.text.reply;

import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The markup that models put around a tool call, in the spellings that they slip into. */
enum Marker {
  OPENING("<(tool|function)[_ -]?calls? ?>?|<\\|python_tag\\|>"),
  CLOSING("</(tool|function)[_ -]?calls? ?>?|</think>"),
  /** Qwen's prompt lists the tools between these, and its smaller models answer in kind. */
  XML("</?tools>"),
  FENCE("`{3,8}\\w{0,16}");

  private static final Pattern ANY =
      Pattern.compile(
          String.join("|", OPENING.spelling, CLOSING.spelling, XML.spelling, FENCE.spelling),
          Pattern.CASE_INSENSITIVE);

  private final String spelling;

  Marker(String spelling) {
    this.spelling = spelling;
  }

  static boolean startsWith(char first) {
    return first == '<' || first == '`';
  }

  /** Whether the text is a marker, or the start of one. */
  @SuppressWarnings("JdkObsolete") // hitEnd is meant for text that is still arriving
  static boolean mayBe(CharSequence text) {
    Matcher matcher = ANY.matcher(text);
    return matcher.matches() || matcher.hitEnd();
  }

  /** Empty if the text is no whole marker. */
  static Optional<Marker> of(String text) {
    if (!ANY.matcher(text).matches()) {
      return Optional.empty();
    }
    return Stream.of(values())
        .filter(marker -> text.toLowerCase(Locale.ROOT).matches(marker.spelling))
        .findFirst();
  }
}
