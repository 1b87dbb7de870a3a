package dev.baton.text.reply;

import java.nio.CharBuffer;
import java.util.List;

/**
 * A model's thinking, up to its closing tag. A tool call in it is held back with all that follows:
 * it is only a draft if an answer comes, and is the answer if none does.
 */
final class Thought {
  private final ReplyFormat format;
  private final Deltas out;
  private final Passage toEnd;
  private final Passage toCall;

  /** From a call's opening tag on. */
  private final StringBuilder held = new StringBuilder();

  private boolean holdsCall;

  Thought(ReplyFormat format, Deltas out) {
    this.format = format;
    this.out = out;
    toEnd = new Passage(format.reasoning().closing());
    toCall = new Passage(format.calls().opening());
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
    CallParser parser = CallParser.of(format, trial::add);
    text.chars().forEach(c -> parser.accept((char) c));
    parser.finish(whole);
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
    // A grammar does not bind a call in here.
    if (format.tools().isEmpty() || format.bound() || format.calls().opening().isEmpty()) {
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
    held.append(next);
    if (!mayBeCall(next)) { // it only speaks of the tag
      release();
    }
  }

  private boolean mayBeCall(char last) {
    if (!format.calls().isJson()) {
      int start = held.indexOf(format.calls().opening());
      return CallMarks.of(format.calls()).mayOpenCall(CharBuffer.wrap(held, start, held.length()));
    }
    boolean afterSpace = Character.isWhitespace(held.charAt(held.length() - 2));
    holdsCall |= "{[<".indexOf(last) >= 0 || (last == '`' && afterSpace);
    return holdsCall || Character.isWhitespace(last);
  }
}
