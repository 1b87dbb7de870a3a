package dev.baton.router.request;

import dev.baton.router.request.Message.Role;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Gathers the items or blocks of a conversation into the turns that a chat template takes. An
 * answer's thought, text and calls are one turn, and so are the texts of one message.
 */
public final class Turns {
  private final List<Message> turns = new ArrayList<>();
  private final List<String> texts = new ArrayList<>();
  private final List<String> thoughts = new ArrayList<>();
  private final List<Message.ToolCall> calls = new ArrayList<>();
  private @Nullable Role speaker;

  /** Starts a message. Only an answer that lacks its text or has made calls goes on. */
  public void begin(Role role) {
    if (role != Role.ASSISTANT || (!texts.isEmpty() && calls.isEmpty())) {
      endTurn();
    }
  }

  public void text(Role role, String text) {
    speak(role);
    if (!text.isEmpty()) {
      texts.add(text);
    }
  }

  public void thought(String text) {
    if (!text.isEmpty()) {
      speak(Role.ASSISTANT);
      thoughts.add(text);
    }
  }

  public void call(Message.ToolCall call) {
    speak(Role.ASSISTANT);
    calls.add(call);
  }

  public void result(String callId, String text) {
    endTurn();
    turns.add(Message.result(callId, text));
  }

  public List<Message> messages() {
    endTurn();
    return turns;
  }

  private void speak(Role role) {
    if (role != speaker) {
      endTurn();
      speaker = role;
    }
  }

  private void endTurn() {
    if (speaker != null) {
      String thought = thoughts.isEmpty() ? null : String.join("\n", thoughts);
      turns.add(
          new Message(speaker, String.join("\n", texts), null, null, thought, List.copyOf(calls)));
    }
    speaker = null;
    texts.clear();
    thoughts.clear();
    calls.clear();
  }
}
