package dev.baton.bench.serve;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.bench.kinds.Progress;
import dev.baton.protocol.Wire;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.util.concurrent.atomic.AtomicInteger;
import tools.jackson.databind.JsonNode;

/**
 * Reads some streams, each on its own thread, until all have enough tokens. So the batch stays full
 * for that long, however far apart they began.
 */
final class Listeners {
  private static final String DATA = "data:";

  private final AtomicInteger shortStreams;
  private final int enough;

  Listeners(int streams, int enough) {
    shortStreams = new AtomicInteger(streams);
    this.enough = enough;
  }

  Progress follow(InputStream answer) throws IOException {
    Progress progress = new Progress();
    try (BufferedReader lines = new BufferedReader(new InputStreamReader(answer, UTF_8))) {
      String line;
      while (shortStreams.get() > 0 && (line = lines.readLine()) != null) {
        if (line.startsWith(DATA) && line.endsWith("}")) {
          long now = System.nanoTime();
          boolean wasShort = progress.watched() < enough;
          progress.reached(tokensSoFar(line.substring(DATA.length())), now);
          if (wasShort && progress.watched() >= enough) {
            shortStreams.decrementAndGet();
          }
        }
      }
    }
    return progress;
  }

  private static int tokensSoFar(String data) throws IOException {
    JsonNode event = Wire.JSON.readTree(data);
    if (event.hasNonNull("error")) {
      throw new IOException("a stream failed: " + Server.messageIn(data));
    }
    if (event.at("/choices/0/delta/content").asString("").isEmpty() || event.hasNonNull("usage")) {
      return event.at("/usage/completion_tokens").asInt(0);
    }
    throw new IOException("the server ignores stream_options.continuous_usage_stats");
  }
}
