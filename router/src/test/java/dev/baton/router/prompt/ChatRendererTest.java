package dev.baton.router.prompt;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.model.ModelFolder;
import dev.baton.router.request.Message;
import dev.baton.router.request.Message.Role;
import dev.baton.router.request.Prompt;
import dev.baton.router.request.Reasoning;
import dev.baton.text.ChatTemplate;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ChatRendererTest {
  private static final List<Message> UNEVEN =
      List.of(
          Message.of(Role.SYSTEM, "#0"),
          Message.of(Role.SYSTEM, "#1"),
          Message.of(Role.USER, "#2"),
          Message.of(Role.USER, "#3"),
          Message.of(Role.ASSISTANT, "#4"),
          Message.of(Role.ASSISTANT, "#5"),
          Message.of(Role.SYSTEM, "#6"),
          Message.of(Role.USER, "#7"));

  @ParameterizedTest
  @ValueSource(strings = {"gemma3", "granite", "llama2", "llama3", "mistral", "qwen3"})
  void everyMessageIsShownWhateverTheTemplateExpects(String model) {
    assertThat(render(model, UNEVEN, false))
        .contains(UNEVEN.stream().map(Message::content).toList());
  }

  @Test
  void aTemplateThatTakesThemGetsThemAsTheyAre() {
    assertThat(render("qwen3", UNEVEN, false)).contains("user\n#3", "assistant\n#5", "system\n#6");
  }

  @Test
  void aContinuedMessageLosesItsLastSpaceOnlyIfTheTemplateTrims() {
    List<Message> messages =
        List.of(Message.of(Role.USER, "Hi"), Message.of(Role.ASSISTANT, "So "));

    assertThat(render("qwen3", messages, true)).endsWith("So ");
    assertThat(render("llama3", messages, true)).endsWith("So");
  }

  private static String render(String model, List<Message> messages, boolean continues) {
    Path folder = Path.of(System.getProperty("baton.root"), "testdata/models", model);
    ChatTemplate template = ChatTemplate.of(ModelFolder.open(folder)).orElseThrow();
    Reasoning silent = new Reasoning(null, null, null, true);
    return new ChatRenderer(template)
        .render(new Prompt.Chat(messages, Map.of(), silent, continues, false))
        .text();
  }
}
