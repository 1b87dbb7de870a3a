package dev.baton.bench.serve;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.bench.load.Result;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReplyTest {
  private static final String TOKEN =
      "data: {\"choices\":[{\"text\":\"a\",\"finish_reason\":null}],\"usage\":null}";
  private static final String USAGE = "\"usage\":{\"prompt_tokens\":5,\"completion_tokens\":3}}";
  private static final String LAST =
      "data:{\"choices\":[{\"text\":\"%s\",\"finish_reason\":\"length\"}],";

  @ParameterizedTest
  @ValueSource(strings = {"a", ""})
  void theLastTokenMayCarryTheFinishAndTheUsageMayFollow(String text) throws IOException {
    Reply reply =
        read(
            ": ping",
            TOKEN,
            TOKEN,
            LAST.formatted(text) + "\"usage\":null}",
            "data: {\"choices\":[]," + USAGE,
            "data: [DONE]");
    assertThat(reply.result())
        .usingRecursiveComparison()
        .isEqualTo(new Result.Answered(1, new double[] {3, 5}));
    assertThat(reply.usage()).isEqualTo(new Reply.Usage(5, 0, 3));
  }

  @Test
  void aFinishOfItsOwnIsNoToken() throws IOException {
    assertThat(read("", TOKEN, TOKEN, TOKEN, LAST.formatted("") + USAGE).result())
        .usingRecursiveComparison()
        .isEqualTo(new Result.Answered(1, new double[] {3, 5}));
  }

  @Test
  void anAnswerThatBreaksOffOrIsNoStreamHasFailed() throws IOException {
    assertThat(read(TOKEN).result()).isEqualTo(new Result.Failed("the stream ended in mid-answer"));
    assertThat(read("data: [DONE]").result())
        .isEqualTo(new Result.Failed("the stream had no token"));
    assertThatThrownBy(() -> read(TOKEN, "data: {\"error\":{\"message\":\"node\\nlost\"}}"))
        .hasMessage("the stream failed: node lost");
    assertThatThrownBy(() -> read("data: <html>")).hasMessage("an event cannot be read: <html>");
    assertThatThrownBy(() -> read("{\"choices\":[]}"))
        .hasMessageStartingWith("no stream of tokens");
  }

  /** Line n comes at n² ms. */
  private static Reply read(String... lines) throws IOException {
    Reply reply = new Reply();
    for (int n = 0; n < lines.length; n++) {
      reply.accept(lines[n], (double) n * n);
    }
    return reply;
  }
}
