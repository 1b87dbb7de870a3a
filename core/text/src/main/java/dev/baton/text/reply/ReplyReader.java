package dev.baton.text.reply;

import java.util.List;

/**
 * Splits one answer into thinking, content and tool calls. The result does not depend on how the
 * text fell into tokens. White space around tags is dropped, and what looked like a tag or a call
 * and was none is content. Not thread-safe.
 */
public final class ReplyReader {
  private enum State {
    /** At the start of the thinking or of the answer, where a tag may come, or come again. */
    EDGE,
    THINKING,
    ANSWER
  }

  private final ReplyFormat format;
  private final Deltas out = new Deltas();
  private final Thought thought;
  private final Framing answer;
  private final CallParser parser;

  /** White space, and then the start of a tag. */
  private final StringBuilder edge = new StringBuilder();

  private State state;
  private int tagStart;
  private boolean opened;
  private boolean closed;

  public ReplyReader(ReplyFormat format) {
    this.format = format;
    thought = new Thought(format, out);
    answer = new Framing(format, out::add);
    parser = CallParser.of(format, answer);
    opened = format.thinking() == Thinking.BEGUN || format.thinking() == Thinking.UNDER_WAY;
    state =
        switch (format.thinking()) {
          case NONE -> State.ANSWER;
          case POSSIBLE, BEGUN -> State.EDGE;
          case UNDER_WAY -> State.THINKING;
        };
  }

  public List<Delta> accept(String text) {
    read(text);
    return out.take();
  }

  /**
   * Takes the last text, and gives up what was held back.
   *
   * @param whole whether the model ended the answer, and no limit or stop string
   */
  public List<Delta> finish(String text, boolean whole) {
    read(text);
    if (!edge.isEmpty()) {
      leaveEdge();
    }
    if (state != State.ANSWER) {
      state = State.ANSWER;
      read(thought.finish(whole));
    }
    parser.finish(whole);
    answer.finish();
    return out.take();
  }

  /** Whether the text so far ends between the marks of a thought. */
  public boolean isThinking() {
    return (opened && !closed) || answer.isInThought();
  }

  /** Whether the answer has the one call that it may have. Nothing follows. */
  public boolean isDone() {
    return parser.isDone();
  }

  /** Whether the answer has calls, and the arguments of each are a valid JSON object. */
  public boolean hasCalled() {
    return parser.hasCalled();
  }

  private void read(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (state == State.ANSWER && format.tools().isEmpty()) {
        answer.accept(new Delta.Content(text.substring(i)));
        return;
      }
      switch (state) {
        case EDGE -> atEdge(text.charAt(i));
        case THINKING -> think(text.charAt(i));
        case ANSWER -> parser.accept(text.charAt(i));
      }
    }
  }

  private void atEdge(char next) {
    if (edge.length() == tagStart && Character.isWhitespace(next)) {
      tagStart = edge.append(opened || closed ? "" : next).length();
      return;
    }
    String tag = edge.append(next).substring(tagStart);
    String closing = format.reasoning().closing();
    String other = closed ? format.reasoning().bridge() : format.reasoning().opening();
    if (tag.equals(closing) || tag.equals(other)) {
      opened = true;
      closed |= tag.equals(closing);
      takeEdge();
    } else if (!closing.startsWith(tag) && !other.startsWith(tag)) {
      leaveEdge();
    }
  }

  private void leaveEdge() {
    state = opened && !closed ? State.THINKING : State.ANSWER;
    thought.release();
    if (closed) {
      answer.expect();
    }
    read(takeEdge());
  }

  private String takeEdge() {
    String text = edge.toString();
    edge.setLength(0);
    tagStart = 0;
    return text;
  }

  private void think(char next) {
    if (thought.closesWith(next)) {
      closed = true;
      state = State.EDGE;
    }
  }
}
