package dev.baton.router;

import static dev.baton.router.Scripts.says;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.protocol.Generation;
import java.util.Arrays;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The fields that decide a prompt's tokens and an answer's grammar. */
class PromptFieldsTest {
  private static final String CHAT = "/v1/chat/completions";
  private static final String TOOLS =
      ",'tools':[{'type':'function','function':{'name':'f','description':'d'}},{'function':{'name':'g'}}]";

  @RegisterExtension static final Rig rig = Rig.SHARED;

  @BeforeEach
  void answerEverything() {
    rig.script(says(rig.spell(" ok")));
  }

  @ParameterizedTest
  @ValueSource(strings = {"}],'continue_final_message':true", ",'prefix':true}]" + TOOLS})
  void aContinuedMessageStaysOpenAndItsAnswerKeepsItsSpace(String ending) {
    Reply reply =
        rig.post(
            CHAT,
            "{'messages':[{'role':'user','content':'Hi'},{'role':'assistant','content':'It is'"
                + ending
                + "}");

    assertThat(rig.promptOf(reply)).endsWith("<|im_start|>assistant\nIt is");
    assertThat(reply.text()).isEqualTo(" ok");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          'truncate_prompt_tokens':2                           | [6, 7]
          'truncate_prompt_tokens':2,'truncation_side':'right' | [5, 6]
          'truncate_prompt_tokens':9                           | [5, 6, 7]
          'truncate_prompt_tokens':-1,'max_tokens':31          | [7]
          """)
  void aPromptIsTruncatedAsAsked(String fields, String kept) {
    rig.decodes.getFirst().contextLimit = 32;
    rig.get("/admin/cluster");

    assertThat(Arrays.toString(rig.orderOf(rig.complete("," + fields)).tokens())).isEqualTo(kept);
  }

  @Test
  void aChatFarLongerThanTheContextIsTruncatedToItsEnd() {
    String messages = "'messages':[{'role':'user','content':'%s'}]".formatted("a ".repeat(20_000));
    Generation order =
        rig.orderOf(rig.post(CHAT, "{" + messages + ",'truncate_prompt_tokens':20}"));

    assertThat(order.tokens()).hasSize(20);
    assertThat(rig.text(order.tokens())).endsWith("a <|im_end|>\n<|im_start|>assistant\n");
  }

  @Test
  void halfASurrogatePairBecomesAReplacementCharacterWhereverItIs() {
    String body =
        """
        {'tools':[{'function':{'name':'f','strict':true,'parameters':{'properties':{'a':{'const':'%1$s'}}}}}],
         'messages':[{'role':'user','content':'Hi'},
          {'role':'assistant','tool_calls':[{'function':{'name':'f','arguments':{'a':'%1$s'}}}]},
          {'role':'tool','content':'build ok %1$s\\u2026 cut'}]}
        """;

    assertThat(rig.promptOf(rig.post(CHAT, body.formatted("\\ud83d"))))
        .contains("build ok \uFFFD… cut")
        .isEqualTo(rig.promptOf(rig.post(CHAT, body.formatted("\\ufffd"))));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        ",'tools':[{'function':{'description':'d','name':'f'},'type':'function'},{'function':{'name':'g'}}]",
        TOOLS + ",'tool_choice':'none'",
        TOOLS + ",'tool_choice':{'type':'auto'}",
        TOOLS + ",'tool_choice':{'type':'any'}",
        TOOLS + ",'tool_choice':{'type':'function','name':'g'}",
        TOOLS
            + ",'tool_choice':{'type':'allowed_tools','mode':'auto','tools':[{'type':'function','name':'g'}]}"
      })
  void neitherTheOrderOfAToolsKeysNorTheChoiceChangesThePrompt(String variant) {
    assertThat(rig.promptOf(rig.chat(variant))).isEqualTo(rig.promptOf(rig.chat(TOOLS)));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '`',
      textBlock =
          """
          'structured_outputs':{'json':{'type':'null'}} ; 'response_format':{'type':'json_schema','json_schema':{'schema':{'type':'null'}}}
          'structured_outputs':{'json':{'type':'null'}} ; 'response_format':{'type':'json_schema','schema':{'type':'null'}}
          'structured_outputs':{'json':{'type':'null'}} ; 'guided_json':'{\\'type\\':\\'null\\'}'
          'structured_outputs':{'json_object':true}     ; 'response_format':{'type':'json_object'}
          'structured_outputs':{'regex':'a+'}           ; 'regex':'a+','response_format':{'type':'text'}
          'structured_outputs':{'choice':['a','b']}     ; 'guided_choice':['a','b']
          """)
  void theSpellingsOfAConstraintGiveOneGrammar(String one, String other) {
    assertThat(rig.orderOf(rig.complete("," + one)).grammar())
        .isNotNull()
        .isEqualTo(rig.orderOf(rig.complete("," + other)).grammar())
        .isNotEqualTo(rig.orderOf(rig.complete(",'guided_regex':'z'")).grammar());
  }
}
