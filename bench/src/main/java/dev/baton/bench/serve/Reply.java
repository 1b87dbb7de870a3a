package dev.baton.bench.serve;

import dev.baton.bench.load.Result;
import dev.baton.protocol.Wire;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** The lines of one streamed answer, and when they came. Times count from when it was due. */
final class Reply {
  /** As the server counted them. */
  record Usage(int inputTokens, int cachedTokens, int outputTokens) {}

  private static final String DATA = "data:";

  private final List<Double> millis = new ArrayList<>();
  private @Nullable Usage usage;
  private boolean endsWithoutText;
  private boolean finished;

  /** Throws if the line says that the answer has failed. */
  void accept(String line, double atMillis) throws IOException {
    if (line.startsWith("error:") || line.startsWith("{")) {
      throw new IOException("no stream of tokens: " + Server.messageIn(line));
    }
    if (!line.startsWith(DATA)) {
      return;
    }
    String data = line.substring(DATA.length()).strip();
    if (data.equals("[DONE]")) {
      finished = true;
      return;
    }
    try {
      accept(Wire.JSON.readTree(data), atMillis);
    } catch (JacksonException e) {
      throw new IOException("an event cannot be read: " + Server.messageIn(data), e);
    }
  }

  private void accept(JsonNode event, double atMillis) throws IOException {
    if (event.hasNonNull("error")) {
      throw new IOException("the stream failed: " + Server.messageIn(event.toString()));
    }
    JsonNode counts = event.path("usage");
    if (counts.isObject()) {
      usage =
          new Usage(
              counts.path("prompt_tokens").asInt(0),
              counts.path("prompt_tokens_details").path("cached_tokens").asInt(0),
              counts.path("completion_tokens").asInt(0));
    }
    JsonNode choice = event.path("choices").path(0);
    if (choice.isObject() && !finished) {
      millis.add(atMillis);
      finished = choice.hasNonNull("finish_reason");
      endsWithoutText = finished && choice.path("text").asString("").isEmpty();
    }
  }

  boolean begun() {
    return !millis.isEmpty();
  }

  @Nullable Usage usage() {
    return usage;
  }

  /** Once the stream has ended. */
  Result result() {
    if (!finished || !begun()) {
      return new Result.Failed(
          begun() ? "the stream ended in mid-answer" : "the stream had no token");
    }
    // llama.cpp finishes with an event of its own. On other servers that one is the last token's.
    boolean surplus = endsWithoutText && (usage == null || millis.size() > usage.outputTokens());
    int tokens = millis.size() - (surplus ? 1 : 0);
    return new Result.Answered(
        millis.getFirst(),
        IntStream.range(1, tokens).mapToDouble(i -> millis.get(i) - millis.get(i - 1)).toArray());
  }
}
