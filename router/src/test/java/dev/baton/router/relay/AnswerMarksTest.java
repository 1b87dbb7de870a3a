package dev.baton.router.relay;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.router.wire.WorkerEvent;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AnswerMarksTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          {'id':'cmpl-1','choices':[{'finish_reason':'stop'},{'finish_reason':'length'}]} | cmpl-1 | true
          {'id': 'chatcmpl-1', 'choices':[{'delta':{},'finish_reason':'stop'}]}           | chatcmpl-1 | false
          {'response':{'id':'resp_1','status':'incomplete','output':[{'id':'msg_1'}]}}    | resp_1 | true
          {'id':'resp_1','status':'completed'}                                            | resp_1 | false
          {'id':'msg_1','stop_reason':'max_tokens'}                                       | msg_1 | true
          {'type':'message_delta','delta':{'stop_reason':'max_tokens'}}                   | | true
          {'choices':[{'text':'\\'id\\':\\'x\\'','finish_reason':null}]}                  | | false
          """)
  void anAnswersIdAndEndingAreReadInEveryApisShape(String json, String id, boolean isCutOff) {
    ByteBuf bytes = Unpooled.copiedBuffer(json.replace('\'', '"'), UTF_8);

    assertThat(AnswerMarks.idIn(bytes).orElse(null)).isEqualTo(id);
    assertThat(WorkerEvent.objectIn(bytes).map(AnswerMarks::isCutOff)).contains(isCutOff);
  }
}
