package dev.baton.text;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.model.ModelException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What Baton writes in the place of a template. */
class ToolPromptTest {
  private static final Map<String, Object> TOOLS =
      Map.of("tools", List.of(Map.of("type", "function", "function", Map.of("name", "now"))));
  private static final List<Map<String, Object>> MESSAGES =
      List.of(
          Map.of("role", "system", "content", "Rule"),
          Map.of("role", "user", "content", "Hi"),
          Map.of(
              "role",
              "assistant",
              "content",
              "",
              "tool_calls",
              List.of(call("a", 1), call("b", 2))),
          Map.of("role", "tool", "tool_call_id", "b", "content", "Two"),
          Map.of("role", "tool", "tool_call_id", "a", "content", "One"),
          Map.of("role", "user", "content", "So?"));

  @TempDir Path folder;

  @Test
  void aTemplateWithoutToolsGetsThemInTurnsThatAlternate() throws IOException {
    ChatTemplate template =
        template("{% for m in messages %}({{ m.role }}){{ m.content }}{% endfor %}");

    assertThat(template.render(MESSAGES, TOOLS).replace("\n", "").replace('"', '\''))
        .startsWith(
            "(system)RuleYou have access to the following tools:<tools>{'name': 'now'}</tools>")
        .endsWith(
            "(user)Hi(assistant)<tool_call>{'name': 'now', 'arguments': {'n': [1]}}</tool_call>"
                + "<tool_call>{'name': 'now', 'arguments': {'n': [2]}}</tool_call>"
                + "(user)<tool_response>Two</tool_response><tool_response>One</tool_response>So?");
  }

  @Test
  void eachTurnsPromptStartsWithTheOneBefore() {
    ChatTemplate template = ChatTemplate.of(Models.folder("gemma3")).orElseThrow();

    assertThat(template.render(MESSAGES, TOOLS))
        .startsWith(template.render(MESSAGES.subList(0, 3), TOOLS))
        .startsWith(template.render(MESSAGES.subList(0, 2), TOOLS));
  }

  @Test
  void whereATurnTakesOneCallEachIsFollowedByItsOwnResult() {
    assertThat(ChatTemplate.of(Models.folder("llama3")).orElseThrow().render(MESSAGES, TOOLS))
        .containsSubsequence("[1]", "One", "[2]", "Two", "So?");
  }

  @Test
  void aFileThatIsNotThereIsNamed() {
    assertThatThrownBy(() -> ChatTemplate.read(Models.folder("qwen3"), folder.resolve("my.jinja")))
        .isInstanceOf(ModelException.class)
        .hasMessageContainingAll("chat template", "my.jinja");
  }

  private ChatTemplate template(String source) throws IOException {
    return ChatTemplate.read(
        Models.folder("qwen3"), Files.writeString(folder.resolve("my.jinja"), source));
  }

  private static Map<String, Object> call(String id, int n) {
    return ToolHistory.call(id, "now", Map.of("n", List.of(n)));
  }
}
