package dev.baton.router;

import static dev.baton.router.Scripts.breaksAfter;
import static dev.baton.router.Scripts.failure;
import static dev.baton.router.Scripts.resumes;
import static dev.baton.router.Scripts.says;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.protocol.Adjustments;
import dev.baton.protocol.DecodeOrder;
import dev.baton.protocol.Failure;
import java.util.Map;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AdjustmentsTest {
  private static final String FIELDS =
      ",'presence_penalty':0.5,'frequency_penalty':-2,'repetition_penalty':1.25,'min_p':0.125"
          + ",'logit_bias':{'0':-100,'7':1.5,'8':null},'min_tokens':3,'cache_salt':'tenant'";

  @RegisterExtension static final Rig rig = Rig.SHARED;

  @ParameterizedTest
  @ValueSource(ints = {0, 1})
  void everyAttemptOfEveryChoiceCarriesThemAtAnyTemperature(int temperature) {
    int[] answer = rig.spell("abcd");
    rig.script(breaksAfter(2, answer, failure(Failure.NODE)), resumes(answer));
    Reply reply = rig.complete(FIELDS + ",'n':2,'temperature':" + temperature);
    assertThat(reply.texts()).containsExactly("abcd", "abcd");
    assertThat(rig.takeOrders())
        .hasSize(4)
        .extracting(DecodeOrder::generation)
        .allSatisfy(sent -> {
          assertThat(sent.sampling().adjustments())
              .isEqualTo(new Adjustments(0.5f, -2, 1.25f, Map.of(0, -100f, 7, 1.5f), 0.125f, 3));
          assertThat(sent.cacheSalt()).isEqualTo("tenant");
          assertThat(sent.promptLength()).isEqualTo(3);
        });
  }

  @ParameterizedTest
  @CsvSource({"0,a", "2,a", "3,a--b", "5,a--b", "6,a--b--c"})
  void aStopStringCountsOnlyIfItIsCompletedAfterMinTokens(int minTokens, String text) {
    rig.script(says(rig.spell("a--b--c")));
    String fields = ",'stop':'--','min_tokens':" + minTokens;
    assertThat(rig.complete(fields).text()).isEqualTo(text);
    assertThat(rig.chat(fields + ",'stream':true").text()).isEqualTo(text);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          'frequency_penalty':-2.1       | frequency_penalty
          'repetition_penalty':0         | repetition_penalty
          'repetition_penalty':1e-60     | repetition_penalty
          'repetition_penalty':'high'    | repetition_penalty
          'logit_bias':[[5,1]]           | logit_bias
          'logit_bias':{'the':1}         | logit_bias
          'logit_bias':{'99999999':1}    | logit_bias
          'logit_bias':{'99999999999':1} | logit_bias
          'min_tokens':-1                | min_tokens
          'min_tokens':17                | min_tokens
          'min_tokens':3,'max_tokens':2  | min_tokens
          'cache_salt':''                | cache_salt
          'cache_salt':7                 | cache_salt
          """)
  void aValueOutOfRangeIsNamed(String field, String param) {
    rig.complete("," + field).error(400, param);
    assertThat(rig.takeOrders()).isEmpty();
  }
}
