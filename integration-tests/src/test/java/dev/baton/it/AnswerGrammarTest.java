package dev.baton.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.engine.grammar.Cursor;
import dev.baton.engine.grammar.Grammars;
import dev.baton.model.ModelFolder;
import dev.baton.model.Vocabulary;
import dev.baton.protocol.Generation;
import dev.baton.router.error.ApiException;
import dev.baton.router.prompt.ServedModel;
import dev.baton.router.request.ApiRequest;
import dev.baton.router.request.Limits;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The router's grammars for tools and thinking, as an engine enforces them. */
class AnswerGrammarTest {
  private static final String TOOLS =
      ",'tools':[{'function':{'name':'add','strict':%s,'parameters':{'type':'object','required':['a'],"
          + "'properties':{'a':{'type':'integer'}},'additionalProperties':false}}},{'function':{'name':'now'}}]";
  private static final Map<String, String> FIELDS =
      Map.of(
          "loose",
          TOOLS.formatted(false),
          "strict",
          TOOLS.formatted(true),
          "required",
          TOOLS.formatted(false) + ",'tool_choice':'required'",
          "named",
          TOOLS.formatted(false) + ",'tool_choice':{'function':{'name':'add'}}",
          "none",
          TOOLS.formatted(false) + ",'tool_choice':'none'",
          "allowed",
          TOOLS.formatted(false)
              + ",'tool_choice':{'type':'allowed_tools','allowed_tools':{'mode':'auto','tools':[{'type':'function','function':{'name':'now'}}]}}",
          "odd",
          TOOLS.formatted(false).replace("'required'", "'$ref':'elsewhere','required'"),
          "single",
          ",'parallel_tool_calls':false",
          "json",
          ",'response_format':{'type':'json_object'}",
          "plain",
          ",'chat_template_kwargs':{'enable_thinking':false}");
  private static final Limits LIMITS = new Limits(8, 64, 4, 128, 1024, 1_000_000, 64, 1024);

  /** In the answers, (X) is the call X in the model's format, and ~ is a line break. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          qwen2  | required        | (add {'a': 1})                        | true
          qwen2  | required        | (add {'a': 1})~(now {})               | true
          qwen2  | required single | (add {'a': 1})~(now {})               | false
          qwen2  | required        | (add {'a':1})                         | false
          qwen2  | required        | (add {'a': 'x'})                      | false
          qwen2  | required        | (now {'a': 1})                        | false
          qwen2  | required        | (sub {})                              | false
          qwen2  | required        | Hello                                 | false
          qwen2  | required json   | {}                                    | false
          qwen2  | named           | (now {})                              | false
          qwen2  | strict          | 1 < 2                                 | true
          qwen2  | strict          | Wait.~(add {'a': 1})~(now {'b': 2})   | true
          qwen2  | strict          | Wait.~(add {})                        | false
          qwen2  | strict          | (now {})~(add {})                     | false
          qwen2  | loose json      | {'b': '<tool_call>'}                  | true
          qwen2  | loose json      | (add {})                              | true
          qwen2  | loose json      | Hello                                 | false
          qwen2  | json            | <think>Hm</think>{}                   | false
          qwen3  | json            | <think>~Hm~</think>~~{}               | true
          qwen3  | json            | {}                                    | true
          qwen3  | json            | <think>{}                             | false
          qwen3  | json plain      | <think>Hm</think>{}                   | false
          qwen3  | named           | <think>~Hm~</think>~~(add {'a': 1})   | true
          qwen3  | strict          | <think>(add {})</think>(add {'a': 1}) | true
          qwen3  | strict          | <think>Hm</think>(add {})             | false
          qwen2  | none            | 1 < 2                                 | true
          qwen2  | none            | Wait.~(now {})                        | false
          qwen2  | allowed         | Wait.~(now {})                        | true
          qwen2  | allowed         | (add {'a': 1})                        | false
          gemma3 | loose           | Hello                                 | true
          gemma3 | loose           | Wait.~(add {'a': 1})                  | true
          gemma3 | loose           | (add {})                              | false
          gemma3 | odd             | (add {})~(now {})                     | true
          gemma3 | odd             | (now {'a': 1})                        | false
          gemma3 | none            | Hello <b>                             | true
          gemma3 | none            | <tool_call                            | false
          llama3 | none            | {'a': 1}                              | true
          llama3 | none            | (now {})                              | false
          llama3 | named           | (add {'a': 1})                        | true
          llama3 | strict          | Write {} here                         | true
          llama3 | strict          | (add {'a': 1})                        | true
          llama3 | strict          | ~(add {})                             | false
          """)
  void anAnswerFitsOnlyIfItsSchemasHold(String model, String fields, String answer, boolean fits) {
    String call =
        model.equals("llama3")
            ? "{'name': '$1', 'parameters': $2}"
            : "<tool_call>~{'name': '$1', 'arguments': $2}~</tool_call>";
    String text =
        answer.replaceAll("\\((\\w+) (.*?)\\)", call).replace('~', '\n').replace('\'', '"');
    Generation order =
        order(model, Stream.of(fields.split(" ")).map(FIELDS::get).collect(Collectors.joining()));

    assertThat(fits(folder(model).vocabulary(), order, text)).isEqualTo(fits);
  }

  @Test
  void toolsThatAreNeitherStrictNorForcedNeedNoGrammar() {
    assertThat(
            order("qwen2", FIELDS.get("loose").replace("'required'", "'unevaluatedProperties'"))
                .grammar())
        .isNull();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          'response_format':{'type':'json_schema','json_schema':{'schema':%s}}        | response_format.json_schema.schema
          'tools':[{'function':{'name':'f','strict':true,'parameters':%s}}]           | tools[0].function.parameters
          'tools':[{'function':{'name':'f','parameters':%s}}],'tool_choice':'required' | tools[0].function.parameters
          """)
  void aSchemaThatCannotBeEnforcedIsRefusedWithItsPlace(String field, String param) {
    String remote = "{'properties':{'a':{'$ref':'elsewhere'}}}";
    String deep =
        "{'type':'object','required':['a'],'properties':{'a':".repeat(6) + "{}" + "}}".repeat(6);

    assertThatThrownBy(() -> order("qwen2", "," + field.formatted(remote)))
        .isInstanceOf(ApiException.class)
        .hasMessageContainingAll(param, "\"$ref\"", "#/properties/a");
    assertThatThrownBy(() -> order("qwen2", "," + field.formatted(deep)))
        .hasMessageContainingAll(param, "4");
  }

  private static boolean fits(Vocabulary vocabulary, Generation order, String text) {
    Cursor cursor =
        new Grammars(vocabulary, vocabulary.size(), Grammars.MAX_CACHED_BYTES)
            .start(order.grammar());
    byte[] bytes = text.getBytes(UTF_8);
    int[] tokens = new int[bytes.length];
    for (int i = 0; i < bytes.length; i++) {
      byte[] one = {bytes[i]};
      tokens[i] =
          IntStream.range(0, vocabulary.size())
              .filter(id -> Arrays.equals(vocabulary.bytes(id), one))
              .findFirst()
              .orElseThrow();
      if (!cursor.allows(tokens[i])) {
        return false;
      }
      cursor.catchUp(tokens, 0, i + 1);
    }
    return cursor.mayEnd();
  }

  private static Generation order(String model, String fields) {
    String body = "{'messages':[{'role':'user','content':'Hi'}]" + fields + "}";
    try (ServedModel served = new ServedModel(model, LIMITS, folder(model))) {
      ApiRequest request = served.parser().parseChat(body.replace('\'', '"').getBytes(UTF_8));
      return served.prepare("test", request, 4096).choices().getFirst();
    }
  }

  private static ModelFolder folder(String model) {
    return ModelFolder.open(Path.of(System.getProperty("baton.root"), "testdata/models", model));
  }
}
