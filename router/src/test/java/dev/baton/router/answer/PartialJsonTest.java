package dev.baton.router.answer;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.json.JsonMapper;

class PartialJsonTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ''                         | {}
          {"a                        | {}
          {"a": "x                   | {}
          {"a": "x",                 | {"a":"x"}
          {"a": [1, {"b": tr         | {"a":[1,{}]}
          {"a": "\\ud83d"}           | {"a":"\ufffd"}
          {"a": ["x", "y             | {"a":["x"]}
          {"a": 0.10000000000000001} | {"a":0.10000000000000001}
          """)
  void completeValuesAreKept(String text, String closed) {
    assertThat(PartialJson.object(text)).isEqualTo(closed);
  }

  @Test
  void everyCutGivesAnObject() {
    String text = "{\"a\": [1.5e3, {\"b\": null}, \"\\u00e9\\\"\"], \"c\": {\"d\": -7}}";
    for (int cut = 0; cut <= text.length(); cut++) {
      String closed = PartialJson.object(text.substring(0, cut));
      assertThat(JsonMapper.shared().readTree(closed).isObject()).as(closed).isTrue();
    }
  }
}
