package dev.baton.text.reply;

import java.util.List;

/**
 * A model's thinking, up to its closing tag. A tool call in it is held back with all that follows:
 * it is only a draft if an answer comes, and is the answer if none does.
 */
final class Thought {
  private final ReplyFormat format;
  private final Deltas out;
  private final Passage toEnd = new Passage(Thinking.CLOSE);
  private final Passage toCall = new Passage(ToolFormat.OPEN);

  /** From a call's opening tag on. */
  private final StringBuilder held = new StringBuilder();

  private boolean holdsCall;

  Thought(ReplyFormat format, Deltas out) {
    this.format = format;
    this.out = out;
  }

  /** Returns whether this character has closed the thinking. */
  boolean closesWith(char next) {
    pass(toEnd.accept(next));
    boolean closes = toEnd.atTag();
    if (closes) {
      toEnd.release();
    }
    return closes;
  }

  /** An answer has begun, so all this was thinking. */
  void release() {
    out.add(new Delta.Reasoning(held + toCall.release()));
    held.setLength(0);
  }

  /**
   * No answer has come. Returns the text to read in its place.
   *
   * @param whole if not, text after a call shows that the model was still thinking
   */
  String finish(boolean whole) {
    pass(toEnd.release());
    held.append(toCall.release());
    String text = held.toString();
    Deltas trial = new Deltas();
    CallFinder finder = new CallFinder(format, trial);
    text.chars().forEach(c -> finder.accept((char) c));
    finder.finish();
    List<Delta> found = trial.take();
    if (found.stream().noneMatch(Delta.Content.class::isInstance)
        || (whole && found.stream().anyMatch(Delta.Call.class::isInstance))) {
      held.setLength(0);
    } else {
      text = "";
    }
    release();
    return text;
  }

  private void pass(String text) {
    if (format.tools().isEmpty() || format.bound()) { // a grammar does not bind a call in here
      out.add(new Delta.Reasoning(text));
    } else {
      text.chars().forEach(c -> pass((char) c));
    }
  }

  private void pass(char next) {
    if (held.isEmpty()) {
      out.add(new Delta.Reasoning(toCall.accept(next)));
      held.append(toCall.atTag() ? toCall.release() : "");
      return;
    }
    boolean afterSpace = Character.isWhitespace(held.charAt(held.length() - 1));
    held.append(next);
    holdsCall |= "{[<".indexOf(next) >= 0 || (next == '`' && afterSpace);
    if (!holdsCall && !Character.isWhitespace(next)) { // it only speaks of the tag
      release();
    }
  }
}
