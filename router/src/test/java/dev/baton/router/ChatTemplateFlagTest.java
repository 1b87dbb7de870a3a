package dev.baton.router;

import static dev.baton.router.Scripts.says;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A template in Harmony's format from the flag, for a model whose marks are special tokens. */
class ChatTemplateFlagTest {
  private static final int FIRST_MARK = 394;
  private static final List<String> MARKS =
      List.of("<|channel|>", "<|message|>", "<|start|>", "<|end|>", "<|call|>", "<|return|>");
  private static final String TEMPLATE =
      """
      {{- tools | tojson }}{# thinks after <|channel|>analysis #}
      {%- for message in messages %}<|start|>{{ message.role }}
        {%- for call in message.tool_calls or [] %} to=functions.{{ call.function.name }}<|message|>
          {{- call.function.arguments | tojson }}<|call|>
        {%- endfor %}{{ message.content }}<|end|>
      {%- endfor %}<|start|>assistant
      """;
  private static final String TOOL = ",'tools':[{'function':{'name':'%s'}}]";
  private static final String THOUGHT =
      "<|channel|>analysis<|message|>Hm.<|end|><|start|>assistant<|channel|>";

  @AutoClose private static Rig rig;

  @BeforeAll
  static void start(@TempDir Path folder) throws IOException {
    for (String file : List.of("config.json", "tokenizer_config.json", "chat_template.jinja")) {
      Files.copy(Rig.MODEL.resolve(file), folder.resolve(file));
    }
    JsonNode tokenizer = JsonMapper.shared().readTree(Rig.MODEL.resolve("tokenizer.json"));
    for (String mark : MARKS) {
      tokenizer
          .withArrayProperty("added_tokens")
          .addObject()
          .put("id", FIRST_MARK + MARKS.indexOf(mark))
          .put("content", mark)
          .put("special", true);
    }
    JsonMapper.shared().writeValue(folder.resolve("tokenizer.json"), tokenizer);
    Path template = Files.writeString(folder.resolve("other.jinja"), TEMPLATE);
    rig = Rig.own(folder, "--baton.chat-template=" + template);
  }

  @Test
  void theChannelsAreToldApart() {
    rig.script(says(tokens(THOUGHT + "final<|message|>Hi<|return|>")));
    Reply reply = rig.chat("");

    assertThat(reply.text()).isEqualTo("Hi");
    assertThat(reply.json().at("/choices/0/message/reasoning").stringValue()).isEqualTo("Hm.");
  }

  @Test
  void aCallIsReadAndItsLastTokenStopsTheNode() {
    rig.script(says(tokens(THOUGHT + "commentary to=functions.now json<|message|>{}<|call|>")));
    Reply reply = rig.chat(TOOL.formatted("now"));

    assertThat(reply.finishReason()).isEqualTo("tool_calls");
    assertThat(reply.json().at("/choices/0/message/tool_calls/0/function"))
        .hasToString("{\"name\":\"now\",\"arguments\":\"{}\"}");
    assertThat(rig.takeOrders().getLast().generation().stopTokens()).contains(tokens("<|call|>"));
  }

  @Test
  void aNameThatTheMarksWouldCutIsRefused() {
    rig.chat(TOOL.formatted("a b")).error(400, "tools[0].function.name");
  }

  private static int[] tokens(String text) {
    return Stream.of(text.split("(?=<\\|)|(?<=\\|>)"))
        .flatMapToInt(part ->
            MARKS.contains(part)
                ? IntStream.of(FIRST_MARK + MARKS.indexOf(part))
                : IntStream.of(rig.spell(part)).filter(id -> id != rig.eos))
        .toArray();
  }
}
