package dev.baton.text;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.model.ModelException;
import dev.baton.model.ModelFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.core.type.TypeReference;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class ChatTemplateTest {
  private static final List<Map<String, Object>> HI = user("Hi");

  @TempDir Path folder;

  @BeforeEach
  void copyAModelWithoutItsTemplate() throws IOException {
    Models.copy("llama3", folder);
  }

  @ParameterizedTest
  @MethodSource("dev.baton.text.Models#names")
  void promptIdsEqualTransformers(String model) {
    assertPromptIds(Models.folder(model), model);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "settings",
        "file",
        "file over settings",
        "file from Windows",
        "processor",
        "settings over processor"
      })
  void promptIdsDoNotDependOnWhereTheTemplateIs(String place) throws IOException {
    String source = Files.readString(Models.folder("llama3").path().resolve("chat_template.jinja"));
    if (place.contains("settings")) {
      setTemplate(place.startsWith("settings") ? source : "outdated");
    }
    if (place.contains("processor")) {
      Models.JSON.writeValue(
          folder.resolve("chat_template.json"),
          Map.of("chat_template", place.equals("processor") ? source : "outdated"));
    }
    if (place.contains("file")) {
      write(
          "chat_template.jinja",
          place.contains("Windows") ? "\uFEFF" + source.replace("\n", "\r\n") : source);
    }
    assertPromptIds(ModelFolder.open(folder), "llama3");
  }

  @Test
  void aModelWithoutATemplateStillEncodesTextWithOneBos() {
    ModelFolder model = ModelFolder.open(folder);
    assertThat(ChatTemplate.of(model)).isEmpty();
    try (Tokenizer tokenizer = Tokenizer.open(model)) {
      int[] bos = tokenizer.encode(model.namedTokens().get("bos_token"), false);
      assertThat(tokenizer.encode("Hi", true)).startsWith(bos).containsOnlyOnce(bos);
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void toolsChooseTheTemplateNamedForThem(boolean inFiles) throws IOException {
    if (inFiles) {
      write("chat_template.jinja", "plain");
      write("additional_chat_templates/tool_use.jinja", "tools");
    } else {
      setTemplate(
          List.of(
              Map.of("name", "tool_use", "template", "tools"),
              Map.of("name", "default", "template", "plain")));
    }
    ChatTemplate template = ChatTemplate.of(ModelFolder.open(folder)).orElseThrow();
    assertThat(template.render(HI, Map.of())).isEqualTo("plain");
    assertThat(template.render(HI, Map.of("tools", List.of(Map.of())))).isEqualTo("tools");
  }

  @ParameterizedTest
  @CsvSource({"{% for message in messages %}, endfor", "'', empty"})
  void aBrokenTemplateIsNamedAtTheStart(String source, String cause) throws IOException {
    write("chat_template.jinja", source);
    assertThatThrownBy(() -> ChatTemplate.of(ModelFolder.open(folder)))
        .isInstanceOf(ModelException.class)
        .hasMessageContainingAll("chat_template.jinja", cause);
  }

  @ParameterizedTest
  @MethodSource("dev.baton.text.Models#names")
  void markupInAMessageStaysText(String model) {
    String text = "{{ 1 + 1 }} {% if %} {# #} <script>\ndata: ${1 + 1}";
    ChatTemplate template = ChatTemplate.of(Models.folder(model)).orElseThrow();
    assertThat(template.render(user(text), Map.of()))
        .isEqualTo(template.render(user("@"), Map.of()).replace("@", text));
  }

  private static void assertPromptIds(ModelFolder model, String reference) {
    ChatTemplate template = ChatTemplate.of(model).orElseThrow();
    assertThat(Models.referenceCases(reference)).isNotEmpty();
    try (Tokenizer tokenizer = Tokenizer.open(model)) {
      for (JsonNode expected : Models.referenceCases(reference)) {
        List<Map<String, Object>> messages =
            Models.JSON.convertValue(expected.path("messages"), new TypeReference<>() {});
        String prompt = template.render(messages, Map.of("add_generation_prompt", true));
        assertThat(tokenizer.encode(prompt, false))
            .as(prompt)
            .isEqualTo(Models.JSON.convertValue(expected.path("prompt"), int[].class));
      }
    }
  }

  private static List<Map<String, Object>> user(String content) {
    return List.of(Map.of("role", "user", "content", content));
  }

  private void setTemplate(Object template) {
    Path file = folder.resolve("tokenizer_config.json");
    ObjectNode settings = (ObjectNode) Models.JSON.readTree(file);
    Models.JSON.writeValue(file, settings.putPOJO("chat_template", template));
  }

  private void write(String name, String text) throws IOException {
    Files.createDirectories(folder.resolve(name).getParent());
    Files.writeString(folder.resolve(name), text);
  }
}
