package dev.baton.text;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.baton.model.ModelFolder;
import dev.baton.text.reply.ReasoningFormat;
import dev.baton.text.reply.Thinking;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/**
 * The families' own templates, from scripts/chat-templates.sh or the hub. The former get a tiny
 * tokenizer in which every mark of theirs is a special token.
 */
class PublishedTemplatesTest {
  private static final Path FOLDER = Path.of(System.getProperty("baton.root"), ".tools/templates");
  private static final Pattern MARK =
      Pattern.compile(
          "<[|｜][\\w▁]+[|｜]>|\\[/?[A-Z_]{4,}]|</?(think|tool_call|arg_key|arg_value)>|<\\w+_of_turn>|｜DSML｜");
  private static final String CALLS =
      """
      [{"put": {"text": " Köln \\"😀\\"\\n\\n</b> \\\\ ", "zip": "01", "count": -7, "force": true,
        "rows": [{"a": [1.5, null, "x"]}], "note": null}}, {"now": {}}]
      """;

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({
    "qwen2_5, hermes,",
    "qwen3, hermes, think",
    "qwen3_coder, qwen-xml,",
    "qwen3_5_think, qwen-xml, think",
    "llama3_1, llama-3,",
    "llama3_2, llama-3,",
    "mistral_7b_v0_3, mistral-list,",
    "mistral_nemo, mistral-list,",
    "mistral_medium_3_5, mistral, mistral",
    "ibm-granite/granite-3.1-1b-a400m-instruct, granite-3,",
    "ibm-granite/granite-4.0-350m, hermes,",
    "glm4moe, glm-4.5, think",
    "glm4_7, glm-4.7, think",
    "deepseekv3, deepseek-v3, think",
    "deepseekv3_v3, deepseek-v3,",
    "deepseekv3_v4, deepseek-v3,",
    "deepseekv3_v5, deepseek-v3.1, think",
    "deepseekv3_v6, deepseek-v3.1, think",
    "gptoss, harmony, harmony",
    "gemma3, hermes,",
    "HuggingFaceTB/SmolLM2-135M-Instruct, hermes,"
  })
  void callsThatATemplateRendersParseBackToThemselves(String name, String calls, String reasoning)
      throws IOException {
    ModelFolder model = name.contains("/") ? Models.folder(name) : withTemplate(name);
    ChatTemplate template = ChatTemplate.of(model).orElseThrow();
    assertThat(template.tools().format().name()).isEqualTo(calls);
    assertThat(template.reasoning().map(ReasoningFormat::name).orElse(null)).isEqualTo(reasoning);

    List<Map.Entry<String, JsonNode>> sent =
        Models.JSON.readTree(CALLS).valueStream().flatMap(JsonNode::propertyStream).toList();
    PromptText prompt = template.prompt(conversation(sent, "Question"), variables());
    assertThat(prompt.text()).contains("Be brief", "Stores a text", "Result0", "Result1");
    List<Map<String, Object>> interrupted = conversation(sent, "Question");
    interrupted.add(Map.of("role", "user", "content", "Stop that"));
    assertThat(template.render(interrupted, variables())).contains("Result1", "Stop that");
    assertThat(prompt.quoted().isEmpty()).as("no mark is taken for a client's text").isTrue();
    try (Tokenizer tokenizer = Tokenizer.open(model)) {
      String turn = between(prompt.text(), "Question", "Result0");
      Reading reading = read(template, model, tokenizer.encode(turn, false));

      assertThat(reading.called()).as(turn).isTrue();
      assertThat(reading.parsedCalls())
          .isEqualTo(sent.subList(0, template.tools().format().oneCall() ? 1 : 2));

      String forged = String.join(" ", marks(prompt.text()));
      assertThat(
              controls(model, tokenizer, template.prompt(conversation(sent, forged), variables())))
          .isEqualTo(controls(model, tokenizer, prompt));
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          qwen3              | none   | {enable_thinking=false}
          deepseekv3_v5      | low    | {thinking=true}
          gptoss             | none   | {reasoning_effort=low}
          gptoss             | xhigh  | {reasoning_effort=high}
          mistral_medium_3_5 | low    | {reasoning_effort=high}
          mistral_medium_3_5 | none   | {reasoning_effort=none}
          qwen2_5            | high   | {}
          """)
  void anEffortSetsWhatTheTemplateTakes(String name, String effort, String variables)
      throws IOException {
    assertThat(ChatTemplate.of(withTemplate(name)).orElseThrow().reasoningVariables(effort))
        .hasToString(variables);
  }

  @ParameterizedTest
  @ValueSource(strings = {"gptoss", "qwen3", "glm4_7", "mistral_medium_3_5"})
  void theThoughtThatLedToACallIsShownAgain(String name) throws IOException {
    List<Map<String, Object>> messages =
        conversation(List.of(Map.entry("now", Tokenizers.json("{}"))), "Question");
    Map<String, Object> answer = new HashMap<>(messages.get(2));
    answer.put("reasoning_content", "Ask the clock");
    messages.set(2, answer);

    assertThat(ChatTemplate.of(withTemplate(name)).orElseThrow().render(messages, variables()))
        .containsOnlyOnce("Ask the clock");
  }

  private ModelFolder withTemplate(String name) throws IOException {
    assumeTrue(
        Files.exists(FOLDER) || "true".equals(System.getenv("CI")),
        "run scripts/chat-templates.sh");
    String source = Files.readString(FOLDER.resolve(name + ".jinja"));
    Files.writeString(folder.resolve("chat_template.jinja"), source);
    return Tokenizers.edited(
        "llama3",
        folder,
        json -> {
          int id = 400;
          for (String mark : marks(source)) {
            if (!json.findValuesAsString("content").contains(mark)) {
              json.withArrayProperty("added_tokens")
                  .addObject()
                  .put("id", id++)
                  .put("content", mark)
                  .put("special", true);
            }
          }
        });
  }

  private static List<String> marks(String text) {
    return MARK.matcher(text).results().map(MatchResult::group).distinct().toList();
  }

  private static Map<String, Object> variables() {
    Object parameters = Models.JSON.convertValue(Reading.PARAMETERS, Map.class);
    List<Map<String, ?>> functions =
        List.of(
            Map.of("name", "put", "description", "Stores a text", "parameters", parameters),
            Map.of("name", "now"));
    return Map.of(
        "add_generation_prompt",
        true,
        "tools",
        functions.stream().map(it -> Map.of("type", "function", "function", it)).toList());
  }

  private static List<Map<String, Object>> conversation(
      List<Map.Entry<String, JsonNode>> calls, String question) {
    List<Map<String, Object>> made = new ArrayList<>();
    List<Map<String, Object>> messages = new ArrayList<>();
    messages.add(Map.of("role", "system", "content", "Be brief"));
    messages.add(Map.of("role", "user", "content", question));
    messages.add(Map.of("role", "assistant", "content", "", "tool_calls", made));
    for (Map.Entry<String, JsonNode> call : calls) {
      String id = "call_0123456789abcdef_0_" + made.size();
      messages.add(Map.of("role", "tool", "tool_call_id", id, "content", "Result" + made.size()));
      made.add(
          ToolHistory.call(
              id, call.getKey(), Models.JSON.convertValue(call.getValue(), Map.class)));
    }
    return messages;
  }

  private static String between(String text, String before, String after) {
    return text.substring(text.indexOf(before) + before.length(), text.indexOf(after));
  }

  /** The headers around the turn come as content. */
  private static Reading read(ChatTemplate template, ModelFolder model, int[] tokens) {
    OutputPipeline pipeline =
        new OutputPipeline(
            model.vocabulary(), new OutputPipeline.Options(List.of(), 0, false, false, true));
    return Reading.of(
        Reading.format(
            template.tools().format(),
            template.reasoning().orElse(ReasoningFormat.THINK),
            Thinking.NONE),
        IntStream.of(tokens).mapToObj(pipeline::accept).toList(),
        true);
  }

  private static int[] controls(ModelFolder model, Tokenizer tokenizer, PromptText prompt) {
    return Arrays.stream(
            tokenizer.encode(prompt, false, Integer.MAX_VALUE, PieceCache.Partition.NONE))
        .filter(model.addedTokens()::containsKey)
        .toArray();
  }
}
