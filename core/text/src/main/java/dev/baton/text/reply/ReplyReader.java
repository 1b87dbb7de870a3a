package dev.baton.text.reply;

import java.util.List;

/**
 * Splits one answer into thinking, content and tool calls. It takes one character at a time, so the
 * result cannot depend on how the text fell into tokens. White space around tags is dropped, and
 * what looked like a tag or a call and was none is content. Not thread-safe.
 */
public final class ReplyReader {
  private enum State {
    BEFORE_THINKING,
    THINKING,
    BEFORE_ANSWER,
    /** Content that a call may follow. */
    PROSE,
    /** Content to the end. */
    VERBATIM,
    CALL,
    CLOSING_TAG,
    DONE
  }

  private final ReplyFormat format;
  private final Deltas out = new Deltas();
  private final Passage thinking = new Passage(Thinking.CLOSE);
  private final Passage prose = new Passage(ToolFormat.OPEN);

  /** Content, unless it turns out to belong to a tag or a call. */
  private final StringBuilder undecided = new StringBuilder();

  private State state;
  private CallReader call;
  private int calls;
  private int tagLength;
  private boolean dropsSpace;

  public ReplyReader(ReplyFormat format) {
    this.format = format;
    call = nextCall();
    dropsSpace = format.thinking() == Thinking.BEGUN;
    state =
        switch (format.thinking()) {
          case NONE -> answerStart();
          case POSSIBLE -> State.BEFORE_THINKING;
          case BEGUN -> State.THINKING;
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
    if (state == State.CALL && whole) {
      call.end();
    }
    if (state == State.CALL && call.isCall()) {
      undecided.setLength(0);
    }
    out.add(new Delta.Reasoning(thinking.release()));
    out.add(new Delta.Content(prose.release() + takeUndecided()));
    return out.take();
  }

  /** Whether the answer has the one call that it may have. Nothing follows. */
  public boolean isDone() {
    return state == State.DONE;
  }

  /** Whether the answer has calls, and all are complete. */
  public boolean hasCalled() {
    return (state == State.CALL && call.isCall()) ? call.hasEnded() : calls > 0;
  }

  private void read(String text) {
    for (int i = 0; i < text.length(); i++) {
      read(text.charAt(i));
    }
  }

  private void read(char next) {
    if (dropsSpace && Character.isWhitespace(next)) {
      return;
    }
    dropsSpace = false;
    switch (state) {
      case BEFORE_THINKING -> beforeThinking(next);
      case THINKING -> think(next);
      case BEFORE_ANSWER -> beforeAnswer(next);
      case PROSE -> prose(next);
      case VERBATIM -> out.add(new Delta.Content(String.valueOf(next)));
      case CALL -> call(next);
      case CLOSING_TAG -> closingTag(next);
      case DONE -> {}
    }
  }

  private void beforeThinking(char next) {
    undecided.append(next);
    if (next == Thinking.OPEN.charAt(tagLength)) {
      if (++tagLength == Thinking.OPEN.length()) {
        afterTag(State.THINKING);
      }
    } else if (tagLength > 0 || !Character.isWhitespace(next)) {
      reread(answerStart());
    }
  }

  private void think(char next) {
    out.add(new Delta.Reasoning(thinking.accept(next)));
    if (thinking.atTag()) {
      thinking.release();
      afterTag(answerStart());
    }
  }

  private void beforeAnswer(char next) {
    if (format.calls() == ToolFormat.QWEN) {
      state = format.json() && next != '<' ? State.VERBATIM : State.PROSE;
      read(next);
    } else {
      state = State.CALL;
      read(next);
    }
  }

  private void prose(char next) {
    out.add(new Delta.Content(prose.accept(next)));
    if (prose.atTag()) {
      undecided.append(prose.release());
      state = State.CALL;
    }
  }

  private void call(char next) {
    boolean taken = call.accept(next);
    if (taken) {
      undecided.append(next);
    }
    if (call.hasEnded()) {
      endCall();
    }
    if (!taken) {
      read(next);
    }
  }

  private void endCall() {
    boolean tagged = format.calls() == ToolFormat.QWEN;
    if (call.isCall()) {
      calls++;
      afterTag(format.oneCall() ? State.DONE : State.CLOSING_TAG);
    } else {
      out.add(new Delta.Content(takeUndecided()));
      state = tagged ? State.PROSE : State.VERBATIM;
    }
    call = nextCall();
  }

  private void closingTag(char next) {
    if (next != ToolFormat.CLOSE.charAt(tagLength)) {
      undecided.append(ToolFormat.CLOSE, 0, tagLength).append(next);
      reread(State.PROSE);
    } else if (++tagLength == ToolFormat.CLOSE.length()) {
      afterTag(State.PROSE);
    }
  }

  private State answerStart() {
    return format.tools().isEmpty() ? State.VERBATIM : State.BEFORE_ANSWER;
  }

  /** Without tags, only a tool's name tells a call from an answer that is JSON. */
  private CallReader nextCall() {
    return new CallReader(
        calls, name -> format.calls() == ToolFormat.QWEN || format.tools().contains(name), out);
  }

  private void afterTag(State following) {
    undecided.setLength(0);
    tagLength = 0;
    dropsSpace = true;
    state = following;
  }

  private void reread(State following) {
    tagLength = 0;
    state = following;
    read(takeUndecided());
  }

  private String takeUndecided() {
    String text = undecided.toString();
    undecided.setLength(0);
    return text;
  }
}
