package dev.baton.text.reply;

import java.util.List;
import java.util.function.Consumer;
import java.util.regex.MatchResult;

/** Arguments in JSON. Those that cannot be mended run to the call's tail as they were written. */
final class JsonArguments implements ArgumentsReader {
  private final CallMarks marks;
  private final Consumer<String> out;
  private final StringBuilder json = new StringBuilder();
  private final JsonMender mender = new JsonMender(json);
  private boolean begun;

  /** Whether a character has come that the JSON cannot take, which may start the tail. */
  private boolean stuck;

  private boolean broken;
  private boolean ended;

  JsonArguments(CallMarks marks, Consumer<String> out) {
    this.marks = marks;
    this.out = out;
  }

  @Override
  public List<Mark> expected() {
    return stuck ? marks.inCall() : List.of();
  }

  @Override
  public void mark(Mark.Kind tail, MatchResult match) {
    if (!broken) {
      if (!begun) {
        "{}".chars().forEach(c -> mender.accept((char) c));
      }
      mender.close();
      flush();
    }
    ended = true;
  }

  @Override
  public boolean text(char next) {
    if (stuck) {
      cut(String.valueOf(next));
      return true;
    }
    begun |= next == '{';
    stuck = begun ? !mender.accept(next) : !Character.isWhitespace(next);
    flush();
    ended = mender.isWhole();
    return !stuck;
  }

  @Override
  public boolean hasEnded() {
    return ended;
  }

  @Override
  public boolean isWhole() {
    return mender.isWhole();
  }

  @Override
  public void cut(String rest) {
    out.accept((broken ? "" : mender.rest()) + rest);
    broken = true;
  }

  private void flush() {
    out.accept(json.toString());
    json.setLength(0);
  }
}
