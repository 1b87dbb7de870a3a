package dev.baton.bench.replay;

import dev.baton.bench.sim.Arrival;
import dev.baton.bench.sim.Fleet;
import dev.baton.protocol.Wire;
import java.io.BufferedReader;
import java.io.FileReader;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** Requests without their text, in Mooncake's format: one JSON object a line. */
record Trace(List<Request> requests) {
  /** The tokens that each hash id stands for. */
  static final int SPAN = 512;

  /**
   * One line.
   *
   * @param millis when it arrives, from any origin
   * @param hashIds equal ids stand for equal tokens
   */
  record Request(double millis, int inputTokens, int outputTokens, List<Long> hashIds) {
    int[] prompt() {
      return hashIds.stream()
          .flatMapToInt(id -> new SplittableRandom(id).ints(SPAN, 0, Fleet.VOCABULARY))
          .limit(inputTokens)
          .toArray();
    }
  }

  /** Puts the requests in order of time. */
  static Trace read(Path file) throws IOException {
    List<Request> requests = new ArrayList<>();
    try (BufferedReader lines =
        new BufferedReader(new FileReader(file.toFile(), StandardCharsets.UTF_8))) {
      int number = 1;
      for (String line = lines.readLine(); line != null; line = lines.readLine(), number++) {
        try {
          if (!line.isBlank()) {
            requests.add(parse(Wire.JSON.readTree(line.getBytes(StandardCharsets.UTF_8))));
          }
        } catch (JacksonException e) {
          throw new IOException("%s, line %d: it is not JSON".formatted(file, number), e);
        } catch (IllegalArgumentException e) {
          throw new IOException("%s, line %d: %s".formatted(file, number, e.getMessage()), e);
        }
      }
    }
    if (requests.isEmpty()) {
      throw new IOException(file + " has no requests");
    }
    requests.sort(Comparator.comparingDouble(Request::millis));
    return new Trace(requests);
  }

  /** Prompts are made one at a time, since a trace's together would take gigabytes. */
  Stream<Arrival> arrivals(double speed) {
    double start = requests.getFirst().millis();
    return requests.stream()
        .map(request ->
            new Arrival(
                Duration.ofNanos(Math.round((request.millis() - start) * 1e6 / speed)),
                request.prompt(),
                request.outputTokens()));
  }

  long inputTokens() {
    return requests.stream().mapToLong(Request::inputTokens).sum();
  }

  /** Of a prompt and its answer. */
  long longest() {
    return requests.stream()
        .mapToLong(r -> (long) r.inputTokens() + r.outputTokens())
        .max()
        .orElseThrow();
  }

  private static Request parse(JsonNode line) {
    int input = count(line, "input_length", 1);
    int output = count(line, "output_length", 0);
    JsonNode ids = line.path("hash_ids");
    int spans = Math.ceilDiv(input, SPAN);
    if (!line.path("timestamp").isNumber()) {
      throw new IllegalArgumentException("timestamp must be a number of milliseconds");
    }
    if (!ids.isArray()
        || ids.size() != spans
        || !ids.valueStream().allMatch(JsonNode::canConvertToLong)) {
      throw new IllegalArgumentException(
          "hash_ids must list %d whole numbers, one for each %d tokens".formatted(spans, SPAN));
    }
    // An empty answer still takes one token, which ends it.
    return new Request(
        line.path("timestamp").doubleValue(),
        input,
        Math.max(1, output),
        ids.valueStream().map(JsonNode::longValue).toList());
  }

  private static int count(JsonNode line, String field, int least) {
    JsonNode value = line.path(field);
    if (!value.canConvertToInt() || value.intValue() < least) {
      throw new IllegalArgumentException(field + " must be a whole number of at least " + least);
    }
    return value.intValue();
  }
}
