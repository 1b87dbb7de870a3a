package dev.baton.router.request;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BodySizeTest {
  private static long values(String shape, String item, int times) {
    String json = shape.formatted(item.repeat(times)).replace('\'', '"');
    return BodySize.of(json.getBytes(UTF_8)).values();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          {'prompt':[%s0]}                                    | `17 , ` | 0
          {'prompt':[[%s0],[1]]}                              | 17,     | 0
          {'prompt':'%s'}                                     | [{,\\'  | 0
          {'prompt':['arguments','%s']}                       | [{,     | 0
          {'messages':[%s[]]}                                 | [],     | 2
          {'chat_template_kwargs':{'a':[%s0]}}                | 0,      | 1
          {'tools':[{'a':'}','b':[%s0]}]}                     | 0,      | 1
          {'a':{'b':[[[[[[[[[[[[[[[[%s0]]]]]]]]]]]]]]]]}}     | 0,      | 2
          {'function':{'arguments' : '[%s{}]'}}               | {},     | 2
          {'function':{'\\u0061rguments':'[%s{}]'}}           | {},     | 2
          """)
  void onlyWhatBecomesATreeCounts(String shape, String item, int each) {
    assertThat(values(shape, item, 101) - values(shape, item, 1)).isEqualTo(100L * each);
  }
}
