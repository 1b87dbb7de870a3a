package dev.baton.text.reply;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Collects deltas, and joins neighbours that continue the same part. */
public final class Deltas {
  private final List<Delta> closed = new ArrayList<>();
  private final StringBuilder text = new StringBuilder();

  /** The part that {@link #text} belongs to, as a delta with no text. */
  private @Nullable Delta open;

  public void add(Delta delta) {
    Delta part = withText(delta, "");
    if (part.equals(delta) && !(delta instanceof Delta.Call)) {
      return;
    }
    if (!part.equals(open)) {
      close();
      open = part;
    }
    text.append(
        switch (delta) {
          case Delta.Content content -> content.text();
          case Delta.Reasoning reasoning -> reasoning.text();
          case Delta.Arguments arguments -> arguments.text();
          case Delta.Call _ -> "";
        });
  }

  /** All that was added since the last time. None has an empty text. */
  public List<Delta> take() {
    close();
    List<Delta> taken = List.copyOf(closed);
    closed.clear();
    return taken;
  }

  private void close() {
    if (open != null) {
      closed.add(withText(open, text.toString()));
      text.setLength(0);
      open = null;
    }
  }

  private static Delta withText(Delta delta, String text) {
    return switch (delta) {
      case Delta.Content _ -> new Delta.Content(text);
      case Delta.Reasoning _ -> new Delta.Reasoning(text);
      case Delta.Arguments arguments -> new Delta.Arguments(arguments.index(), text);
      case Delta.Call call -> call;
    };
  }
}
