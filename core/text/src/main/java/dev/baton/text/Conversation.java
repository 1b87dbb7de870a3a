package dev.baton.text;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** All that a client gives a chat template. A change copies only the parts that it touches. */
record Conversation(List<? extends Map<?, ?>> messages, Map<?, ?> variables) {
  /**
   * Changes every string and key that a client can get into a prompt. That leaves the roles, and
   * the names by which a template finds its variables and a message's fields.
   */
  Conversation withTexts(UnaryOperator<String> change) {
    return new Conversation(
        messages.stream()
            .map(message -> with(changedFields(message, change), "role", message.get("role")))
            .toList(),
        changedFields(variables, change));
  }

  /** Changes the content of the assistant's messages. */
  Conversation withAnswers(UnaryOperator<String> change) {
    return new Conversation(
        messages.stream()
            .<Map<?, ?>>map(message ->
                "assistant".equals(message.get("role"))
                    ? with(message, "content", changedValue(message.get("content"), change))
                    : message)
            .toList(),
        variables);
  }

  /** Gives each message's thinking under another name too, unless that is empty. */
  Conversation withThoughtsIn(String field) {
    return field.isEmpty()
        ? this
        : new Conversation(messages.stream().map(it -> withThought(it, field)).toList(), variables);
  }

  /** gpt-oss's template refuses a call that has both thinking and content. */
  private static Map<?, ?> withThought(Map<?, ?> message, String field) {
    boolean hasRoom = !message.containsKey("tool_calls") || Turns.content(message).isEmpty();
    return hasRoom ? with(message, field, message.get("reasoning_content")) : message;
  }

  /** The same message if the value is null. */
  static Map<?, ?> with(Map<?, ?> message, String key, @Nullable Object value) {
    if (value == null || value.equals(message.get(key))) {
      return message;
    }
    Map<Object, @Nullable Object> copy = new LinkedHashMap<>(message);
    copy.put(key, value);
    return copy;
  }

  private static Map<?, ?> changedFields(Map<?, ?> map, UnaryOperator<String> change) {
    return changed(map, UnaryOperator.identity(), change);
  }

  private static Map<?, ?> changed(
      Map<?, ?> map, UnaryOperator<String> keys, UnaryOperator<String> values) {
    Map<@Nullable Object, @Nullable Object> copy = new LinkedHashMap<>();
    map.forEach((key, value) -> copy.put(changedValue(key, keys), changedValue(value, values)));
    return copy.equals(map) ? map : copy;
  }

  private static @Nullable Object changedValue(
      @Nullable Object value, UnaryOperator<String> change) {
    return switch (value) {
      case String text -> change.apply(text);
      case Map<?, ?> map -> changed(map, change, change);
      case Collection<?> items -> {
        List<@Nullable Object> copy = new ArrayList<>(items.size());
        items.forEach(item -> copy.add(changedValue(item, change)));
        yield copy.equals(value) ? value : copy;
      }
      case null, default -> value;
    };
  }
}
