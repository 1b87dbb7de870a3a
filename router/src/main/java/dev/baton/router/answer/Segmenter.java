package dev.baton.router.answer;

import dev.baton.text.reply.Delta;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a choice's deltas into runs of one kind, which the Responses API calls items and the
 * Messages API blocks. One is open at a time.
 */
public final class Segmenter {
  public sealed interface Segment {
    record Text() implements Segment {}

    record Thought() implements Segment {}

    /** The calls of an answer count from 0. */
    record Call(int index, String name) implements Segment {}
  }

  public interface Listener {
    void opened(Segment segment);

    /** For a call, the text is more of its arguments. */
    void grew(String text);

    /** It is cut if the answer ended inside it, for want of tokens. */
    void closed(boolean cut);
  }

  private final Listener listener;
  private @Nullable Segment open;

  public Segmenter(Listener listener) {
    this.listener = listener;
  }

  public void accept(Piece piece) {
    for (Delta delta : piece.deltas()) {
      switch (delta) {
        case Delta.Content(String text) -> grow(new Segment.Text(), text);
        case Delta.Reasoning(String text) -> grow(new Segment.Thought(), text);
        case Delta.Call(int index, String name) -> enter(new Segment.Call(index, name));
        case Delta.Arguments(_, String text) -> listener.grew(text);
      }
    }
    if (piece.finish() != null) {
      close(piece.finish() == Ending.LENGTH);
    }
  }

  private void grow(Segment segment, String text) {
    enter(segment);
    listener.grew(text);
  }

  private void enter(Segment segment) {
    if (!segment.equals(open)) {
      close(false);
      open = segment;
      listener.opened(segment);
    }
  }

  private void close(boolean cut) {
    if (open != null) {
      open = null;
      listener.closed(cut);
    }
  }
}
