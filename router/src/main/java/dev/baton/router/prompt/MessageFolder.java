package dev.baton.router.prompt;

import static dev.baton.router.request.Message.Role.ASSISTANT;
import static dev.baton.router.request.Message.Role.SYSTEM;
import static dev.baton.router.request.Message.Role.USER;

import dev.baton.router.request.Message;
import dev.baton.router.request.Message.Role;
import dev.baton.text.ChatTemplate;
import dev.baton.text.TemplateException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Rewrites the messages that a template would refuse or silently drop. A system message that it has
 * no place for becomes a user's, and neighbours of one role become one message. Nothing moves, so a
 * conversation keeps its cached prefix. What a template takes is found by trying it. Immutable.
 */
final class MessageFolder {
  private final boolean takesSystem;
  private final boolean takesLateSystem;
  private final Set<Role> joined = EnumSet.noneOf(Role.class);

  MessageFolder(ChatTemplate template) {
    takesSystem = shows(template, SYSTEM, USER);
    takesLateSystem = shows(template, SYSTEM, USER, ASSISTANT, SYSTEM, USER);
    if (!shows(template, SYSTEM, SYSTEM, USER)) {
      joined.add(SYSTEM);
    }
    if (!shows(template, USER, USER)) {
      joined.add(USER);
    }
    if (!shows(template, USER, ASSISTANT, ASSISTANT, USER)) {
      joined.add(ASSISTANT);
    }
  }

  List<Message> fold(List<Message> messages) {
    List<List<Message>> runs = new ArrayList<>();
    boolean late = false;
    for (Message given : messages) {
      late |= given.role() != SYSTEM;
      boolean homeless = given.role() == SYSTEM && !(late ? takesLateSystem : takesSystem);
      Message message = homeless ? Message.of(USER, given.content()) : given;
      if (runs.isEmpty() || !joins(runs.getLast().getLast(), message)) {
        runs.add(new ArrayList<>());
      }
      runs.getLast().add(message);
    }
    return runs.stream().map(run -> run.size() == 1 ? run.getFirst() : join(run)).toList();
  }

  private boolean joins(Message earlier, Message later) {
    return earlier.role() == later.role()
        && joined.contains(later.role())
        && earlier.calls().isEmpty();
  }

  private static Message join(List<Message> run) {
    String reasoning = paragraphs(run.stream().map(Message::reasoning));
    Message last = run.getLast();
    return new Message(
        last.role(),
        paragraphs(run.stream().map(Message::content)),
        last.name(),
        null,
        reasoning.isEmpty() ? null : reasoning,
        last.calls());
  }

  private static String paragraphs(Stream<? extends @Nullable String> texts) {
    return texts
        .filter(text -> text != null && !text.isEmpty())
        .collect(Collectors.joining("\n\n"));
  }

  /** Whether the template renders every message of a conversation with these roles. */
  private static boolean shows(ChatTemplate template, Role... roles) {
    List<Message> messages =
        IntStream.range(0, roles.length).mapToObj(i -> Message.of(roles[i], "Turn" + i)).toList();
    try {
      String text =
          template.render(
              messages.stream().map(Message::forTemplate).toList(),
              Map.of("add_generation_prompt", true));
      return messages.stream().map(Message::content).allMatch(text::contains);
    } catch (TemplateException _) {
      return false;
    }
  }
}
