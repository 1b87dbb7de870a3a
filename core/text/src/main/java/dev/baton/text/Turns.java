package dev.baton.text;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A conversation's messages, with some of Baton's own among them. Those are joined to a neighbour
 * of the same role, since many templates demand that the roles alternate.
 */
final class Turns {
  private final List<Map<?, ?>> messages = new ArrayList<>();

  /** The content of the last message, while more may be joined to it. */
  private final StringBuilder joined = new StringBuilder();

  private boolean lastIsOwn;

  static String content(Map<?, ?> message) {
    return Objects.toString(message.get("content"), "");
  }

  void add(Map<?, ?> message) {
    append(message, lastIsOwn);
    lastIsOwn = false;
  }

  void insert(String role, String content) {
    append(Map.of("role", role, "content", content), true);
    lastIsOwn = true;
  }

  boolean endsWith(@Nullable Object role) {
    return !messages.isEmpty() && Objects.equals(role, messages.getLast().get("role"));
  }

  List<Map<?, ?>> toList() {
    settle();
    return messages;
  }

  private void append(Map<?, ?> message, boolean mayJoin) {
    if (mayJoin && endsWith(message.get("role"))) {
      joined.append(joined.isEmpty() ? content(messages.getLast()) : "");
      joined.append("\n\n").append(content(message));
    } else {
      settle();
      messages.add(message);
    }
  }

  private void settle() {
    if (!joined.isEmpty()) {
      messages.add(Conversation.with(messages.removeLast(), "content", joined.toString()));
      joined.setLength(0);
    }
  }
}
