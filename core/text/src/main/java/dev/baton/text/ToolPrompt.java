package dev.baton.text;

import dev.baton.text.ToolSupport.Gap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Gives a template the tools in a form that it takes, or describes them itself if it takes none.
 *
 * @param sign makes the control tokens in Baton's own text count as the template's
 */
record ToolPrompt(ToolSupport support, UnaryOperator<String> sign) {
  private static final String BEFORE_TOOLS = "You have access to the following tools:\n<tools>\n";
  private static final String AFTER_TOOLS =
      """

      </tools>

      If a tool can help with the question, call it. Otherwise answer in plain text. \
      A call MUST have the following format:
      """;
  private static final String EXAMPLE_QUESTION = "Show me how you call a tool.";

  Conversation applyTo(Conversation given) {
    List<Map<?, ?>> messages = new ToolHistory(support, sign).rewrite(given.messages());
    List<Map<?, ?>> tools = ToolHistory.objects(given.variables().get("tools"));
    if (tools.isEmpty()) {
      return new Conversation(messages, given.variables());
    }
    Map<Object, @Nullable Object> variables = new HashMap<>(given.variables());
    Turns turns = new Turns();
    int leading = (int) messages.stream().takeWhile(it -> "system".equals(it.get("role"))).count();
    for (Map<?, ?> system : messages.subList(0, leading)) {
      if (support.lacks(Gap.SYSTEM)) {
        turns.insert("user", Turns.content(system));
      } else {
        turns.add(system);
      }
    }
    if (support.lacks(Gap.TOOLS)) {
      variables.remove("tools");
      introduce(tools, turns);
    } else if (support.lacks(Gap.BARE_TOOLS)) {
      variables.put("tools", tools.stream().map(ToolPrompt::completed).toList());
    }
    messages.subList(leading, messages.size()).forEach(turns::add);
    return new Conversation(turns.toList(), variables);
  }

  /**
   * A model that was never taught tools also sees a call as its own earlier answer. SmolLM2-135M
   * does not call from instructions alone.
   */
  private void introduce(List<Map<?, ?>> tools, Turns turns) {
    turns.insert(support.lacks(Gap.SYSTEM) ? "user" : "system", instructions(tools));
    if (support.lacks(Gap.FORMAT)) {
      Map<?, ?> first = ToolHistory.function(tools.getFirst());
      turns.insert("user", EXAMPLE_QUESTION);
      turns.insert("assistant", call(String.valueOf(first.get("name")), placeholders(first)));
    }
  }

  private String instructions(List<Map<?, ?>> tools) {
    return tools.stream()
            .map(tool -> ToolHistory.json(ToolHistory.function(tool)))
            .collect(Collectors.joining("\n", sign.apply(BEFORE_TOOLS), sign.apply(AFTER_TOOLS)))
        + call("NAME", Map.of("KEY", "VALUE"));
  }

  private String call(String name, Map<?, ?> arguments) {
    return support.format().write(List.of(Map.entry(name, ToolHistory.json(arguments))), sign);
  }

  private static Map<?, ?> placeholders(Map<?, ?> function) {
    Map<Object, String> arguments = new LinkedHashMap<>();
    if (function.get("parameters") instanceof Map<?, ?> schema
        && schema.get("properties") instanceof Map<?, ?> properties) {
      properties.keySet().forEach(key -> arguments.put(key, "..."));
    }
    return arguments;
  }

  private static Map<?, ?> completed(Map<?, ?> tool) {
    Map<Object, @Nullable Object> function = new LinkedHashMap<>(ToolHistory.function(tool));
    Map<Object, @Nullable Object> schema = new LinkedHashMap<>();
    if (function.get("parameters") instanceof Map<?, ?> given) {
      schema.putAll(given);
    }
    schema.putIfAbsent("type", "object");
    schema.putIfAbsent("properties", Map.of());
    function.putIfAbsent("description", "");
    function.put("parameters", schema);
    return Conversation.with(tool, "function", function);
  }
}
