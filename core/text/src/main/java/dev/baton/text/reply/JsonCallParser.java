package dev.baton.text.reply;

import dev.baton.text.reply.CallDraft.Place;
import dev.baton.text.reply.JsonMarkers.Marker;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Reads calls that are JSON objects with the name inside, and mends how they are marked. Where a
 * grammar holds the model to its format, only what that grammar takes for a call is one.
 */
final class JsonCallParser implements CallParser {
  private final ReplyFormat format;
  private final Consumer<Delta> out;
  private final JsonMarkers markers;
  private final Prose prose;

  /** The start of what may be a {@link Marker}. */
  private final StringBuilder word = new StringBuilder();

  /** The text of an object that is not known to be a call. */
  private final StringBuilder undecided = new StringBuilder();

  private @Nullable CallReader reader;
  private int calls;
  private boolean allWhole = true;
  private boolean begun;
  private boolean afterOwnTag;

  /** Whether the last call could not be mended. It runs to the next tag as the model wrote it. */
  private boolean inBrokenCall;

  /** Whether the rest is content. */
  private boolean verbatim;

  JsonCallParser(ReplyFormat format, Consumer<Delta> out) {
    this.format = format;
    this.out = out;
    this.markers = JsonMarkers.of(format.calls());
    this.prose = new Prose(out);
  }

  @Override
  public void accept(char next) {
    if (!word.isEmpty()) {
      if (markers.mayBe(word.append(next))) {
        return;
      }
      word.setLength(word.length() - 1);
      endWord();
    }
    if (isDone()) {
      return;
    }
    if (!begun && format.json() && !Character.isWhitespace(next) && next != firstOfCall()) {
      beginVerbatim();
    }
    if (!verbatim && markers.startWith(next) && (reader == null || !reader.inString())) {
      word.append(next);
    } else {
      read(next);
    }
    begun |= !Character.isWhitespace(next);
  }

  @Override
  public void finish(boolean whole) {
    boolean inMarkup =
        prose.isAfterTag() || (reader == null ? prose.isAfterCall() : reader.draft().isCall());
    if (word.indexOf("<tool") == 0 && !format.json()) {
      word.replace(0, word.length(), "<tool_call>");
    } else if (inMarkup && markers.find(word.toString()).isEmpty()) {
      word.setLength(0); // half of a marker
    }
    endWord();
    if (reader != null) {
      reader.giveUp();
      reader.draft().cut();
      if (reader.draft().isCall() || !prose.isAfterTag()) {
        endCall(reader.draft());
      } else {
        allWhole = false;
      }
    }
    prose.finish();
  }

  @Override
  public boolean isDone() {
    return format.oneCall() && calls > 0 && !inBrokenCall;
  }

  @Override
  public boolean hasCalled() {
    return calls > 0 && allWhole;
  }

  private void endWord() {
    String text = word.toString();
    word.setLength(0);
    boolean opensAnswer = calls == 0 && reader == null && !prose.isAfterTag() && !text.isEmpty();
    if (format.json() && opensAnswer && !text.equals(format.calls().opening())) {
      beginVerbatim();
    }
    markers
        .find(text)
        .filter(_ -> !verbatim)
        .ifPresentOrElse(
            marker -> mark(marker, text), () -> text.chars().forEach(c -> read((char) c)));
  }

  private void beginVerbatim() {
    prose.finish();
    verbatim = true;
  }

  private void mark(Marker marker, String text) {
    if (reader != null) {
      reader.close();
      endCall(reader.draft());
    }
    inBrokenCall = false;
    afterOwnTag = format.calls().openings().contains(text);
    if (!isDone()) {
      prose.accept(marker, text);
    }
  }

  private void read(char next) {
    if (reader != null) {
      readCall(reader, next);
    } else if (verbatim) {
      out.accept(new Delta.Content(String.valueOf(next)));
    } else if (inBrokenCall) {
      out.accept(new Delta.Arguments(calls - 1, String.valueOf(next)));
    } else if (next == '{' && mayBeCall()) {
      reader = new CallReader(new CallDraft(calls, place(), format.tools().keySet(), out));
      undecided.append(next);
    } else if (!isDone()) {
      prose.accept(next);
    }
  }

  private char firstOfCall() {
    return (format.calls().opening() + '{').charAt(0);
  }

  private boolean mayBeCall() {
    if (format.bound()) {
      boolean opened =
          format.calls().opening().isEmpty() ? !begun : afterOwnTag && prose.isAfterTag();
      return opened || (prose.isAfterCall() && !format.calls().lead().isEmpty());
    }
    return prose.isAfterTag() || prose.isApart();
  }

  private Place place() {
    if (prose.isAfterTag()) {
      return Place.AFTER_TAG;
    }
    return prose.isAtLineStart() ? Place.LINE_START : Place.MID_LINE;
  }

  private void readCall(CallReader call, char next) {
    boolean taken = call.accept(next);
    if (taken && !call.draft().isCall()) {
      undecided.append(next);
    }
    if (call.hasEnded()) {
      endCall(call.draft());
      inBrokenCall = !taken && call.draft().isCall() && !call.draft().isWhole();
    }
    if (!taken) {
      read(next);
    }
  }

  private void endCall(CallDraft draft) {
    if (draft.isCall()) {
      calls++;
      allWhole &= draft.isWhole();
      prose.called();
    } else {
      prose.write(undecided.toString());
      verbatim = format.json();
    }
    undecided.setLength(0);
    reader = null;
  }
}
