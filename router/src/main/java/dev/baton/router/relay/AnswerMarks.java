package dev.baton.router.relay;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.baton.router.splice.Members;
import io.netty.buffer.ByteBuf;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What a timeline takes from a worker's answer, in any API's shape, whole or streamed. */
final class AnswerMarks {
  /** Every API gives the answer's id before that of any item in it. */
  private static final Pattern ID = Pattern.compile("\"id\": ?\"([\\w.:-]{1,200})\"");

  private static final int START_BYTES = 512;

  private AnswerMarks() {}

  static Optional<String> idIn(ByteBuf start) {
    int length = Math.min(start.readableBytes(), START_BYTES);
    Matcher id = ID.matcher(start.toString(start.readerIndex(), length, ISO_8859_1));
    return id.find() ? Optional.of(id.group(1)) : Optional.empty();
  }

  /** Whether an answer, or one of its last events, says that it has reached its length limit. */
  static boolean isCutOff(Members json) {
    Members end = json.object("response").or(() -> json.object("delta")).orElse(json);
    return says(end, "status", "incomplete")
        || says(end, "stop_reason", "max_tokens")
        || end.objects("choices").stream().anyMatch(each -> says(each, "finish_reason", "length"));
  }

  private static boolean says(Members json, String name, String word) {
    return word.equals(json.value(name).stringValue(null));
  }
}
