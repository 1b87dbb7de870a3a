package dev.baton.text.reply;

import java.util.function.Consumer;

/** Splits what follows the thinking into content and tool calls, a character at a time. */
sealed interface CallParser permits JsonCallParser, MarkedCallParser {
  static CallParser of(ReplyFormat format, Consumer<Delta> out) {
    return format.calls().isJson()
        ? new JsonCallParser(format, out)
        : new MarkedCallParser(format, out);
  }

  void accept(char next);

  /**
   * Gives up what was held back.
   *
   * @param whole whether the model ended the answer, and no limit or stop string
   */
  void finish(boolean whole);

  /** Whether the answer has the one call that it may have. */
  boolean isDone();

  /** Whether the answer has calls, and the arguments of each are a valid JSON object. */
  boolean hasCalled();
}
