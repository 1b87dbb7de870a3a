package dev.baton.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.text.ToolSupport.Gap;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.util.DefaultPrettyPrinter;
import tools.jackson.core.util.DefaultPrettyPrinter.NopIndenter;
import tools.jackson.core.util.Separators;
import tools.jackson.core.util.Separators.Spacing;
import tools.jackson.databind.ObjectWriter;
import tools.jackson.databind.json.JsonMapper;

/**
 * Rewrites earlier calls and results so that a template renders them all. A message's new form
 * depends only on its own turn, so a conversation keeps its cached prefix.
 *
 * @param sign makes the control tokens in Baton's own text count as the template's
 */
record ToolHistory(ToolSupport support, UnaryOperator<String> sign) {
  private static final int SHORT_ID_LENGTH = 9;

  /** With the spaces of Python's {@code json.dumps}, which models have been trained on. */
  private static final ObjectWriter JSON =
      JsonMapper.shared()
          .writer()
          .with(
              new DefaultPrettyPrinter(
                      Separators.createDefaultInstance()
                          .withObjectNameValueSpacing(Spacing.AFTER)
                          .withObjectEntrySpacing(Spacing.AFTER)
                          .withArrayElementSpacing(Spacing.AFTER)
                          .withObjectEmptySeparator("")
                          .withArrayEmptySeparator(""))
                  .withObjectIndenter(NopIndenter.instance())
                  .withArrayIndenter(NopIndenter.instance()));

  List<Map<?, ?>> rewrite(List<? extends Map<?, ?>> messages) {
    List<Map<?, ?>> turns =
        support.format().oneCall() ? SingleCalls.of(messages) : List.copyOf(messages);
    Turns rewritten = new Turns();
    for (Map<?, ?> message : turns) {
      if (support.lacks(Gap.USER_AFTER_RESULT)
          && rewritten.endsWith("tool")
          && "user".equals(message.get("role"))) {
        rewritten.insert("assistant", "OK.");
      }
      if (!"tool".equals(message.get("role"))) {
        rewritten.add(message.containsKey("tool_calls") ? withCalls(message) : message);
      } else if (support.lacks(Gap.RESULTS)) {
        rewritten.insert(
            "user",
            sign.apply("<tool_response>\n")
                + Turns.content(message)
                + sign.apply("\n</tool_response>"));
      } else {
        rewritten.add(Conversation.with(message, "tool_call_id", id(message.get("tool_call_id"))));
      }
    }
    return rewritten.toList();
  }

  static Map<String, Object> call(@Nullable Object id, String name, Object arguments) {
    Map<String, Object> function = new LinkedHashMap<>();
    function.put("name", name);
    function.put("arguments", arguments);
    Map<String, Object> call = new LinkedHashMap<>();
    if (id != null) {
      call.put("id", id);
    }
    call.put("type", "function");
    call.put("function", function);
    return call;
  }

  static List<Map<?, ?>> objects(@Nullable Object list) {
    List<Map<?, ?>> objects = new ArrayList<>();
    for (Object item : list instanceof List<?> items ? items : List.of()) {
      if (item instanceof Map<?, ?> object) {
        objects.add(object);
      }
    }
    return objects;
  }

  /** What a call or a tool wraps. Templates also take it unwrapped. */
  static Map<?, ?> function(Map<?, ?> holder) {
    return holder.get("function") instanceof Map<?, ?> function ? function : holder;
  }

  /** A string is taken to be JSON already. */
  static String json(@Nullable Object value) {
    return value instanceof String text ? text : JSON.writeValueAsString(value);
  }

  private Map<?, ?> withCalls(Map<?, ?> message) {
    List<Map<?, ?>> calls = objects(message.get("tool_calls"));
    if (calls.isEmpty()) {
      return message;
    }
    if (!support.lacks(Gap.CALLS)) {
      return Conversation.with(message, "tool_calls", calls.stream().map(this::adapted).toList());
    }
    String written =
        support
            .format()
            .write(
                calls.stream().map(call -> Map.entry(name(call), json(arguments(call)))).toList(),
                sign);
    String content = Turns.content(message);
    Map<Object, @Nullable Object> copy = new LinkedHashMap<>(message);
    copy.remove("tool_calls");
    copy.put("content", content.isEmpty() ? written : content + "\n" + written);
    return copy;
  }

  private Map<?, ?> adapted(Map<?, ?> call) {
    Object arguments = arguments(call);
    if (support.lacks(Gap.OBJECT_ARGUMENTS)) {
      arguments = json(arguments);
    } else if (support.format().tags() != null && !(arguments instanceof Map)) {
      arguments = Map.of("arguments", arguments); // of a call that was cut; tags need a key
    }
    return call(id(call.get("id")), name(call), arguments);
  }

  private static String name(Map<?, ?> call) {
    return String.valueOf(function(call).get("name"));
  }

  private static Object arguments(Map<?, ?> call) {
    return Objects.<Object>requireNonNullElse(function(call).get("arguments"), Map.of());
  }

  private @Nullable Object id(@Nullable Object given) {
    String id = String.valueOf(given);
    if (!support.lacks(Gap.LONG_IDS) || id.matches("[a-zA-Z0-9]{" + SHORT_ID_LENGTH + "}")) {
      return given;
    }
    long hash = UUID.nameUUIDFromBytes(id.getBytes(UTF_8)).getLeastSignificantBits();
    String digits = Long.toUnsignedString(hash, Character.MAX_RADIX); // a UUID sets the top bit
    return digits.substring(digits.length() - SHORT_ID_LENGTH);
  }
}
