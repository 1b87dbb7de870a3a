package dev.baton.text.reply;

import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;

/**
 * Splits a stream of characters into marks and text. It holds back only what may still become a
 * mark, and reports a mark as soon as it is whole.
 */
final class MarkScanner {
  /** Held text shorter than this, such as {@code <b}, is likelier text than the start of a mark. */
  private static final int TELLING_LENGTH = 7;

  interface Listener {
    /** Those that can come next. */
    List<Mark> expected();

    void mark(Mark.Kind kind, MatchResult match);

    /** Returns false to have the character scanned again, for other marks. */
    boolean text(char next);
  }

  private final Listener listener;
  private final StringBuilder held = new StringBuilder();

  MarkScanner(Listener listener) {
    this.listener = listener;
  }

  void accept(char next) {
    held.append(next);
    boolean waits = false;
    while (!held.isEmpty() && !waits) {
      waits = !advance();
    }
  }

  /** Gives up what is held, which the listener does not get. */
  String take() {
    String text = held.toString();
    held.setLength(0);
    return text;
  }

  /** Whether text that was held when an answer was cut is surely the start of a mark. */
  static boolean isHalfAMark(String held) {
    return held.strip().length() >= TELLING_LENGTH;
  }

  @SuppressWarnings("JdkObsolete") // hitEnd is meant for text that is still arriving
  private boolean advance() {
    char first = held.charAt(0);
    boolean undecided = false;
    for (Mark mark : listener.expected()) {
      if (mark.starts().indexOf(first) >= 0) {
        Matcher matcher = mark.pattern().matcher(held);
        if (matcher.lookingAt()) {
          MatchResult match = matcher.toMatchResult();
          held.delete(0, match.end());
          listener.mark(mark.kind(), match);
          return true;
        }
        undecided |= matcher.hitEnd();
      }
    }
    if (!undecided && listener.text(first)) {
      held.deleteCharAt(0);
    }
    return !undecided;
  }
}
