package dev.baton.bench.load;

import dev.baton.protocol.Wire;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** Mooncake's format: one JSON object a line. */
final class MooncakeLines implements Trace.Format {
  /** The tokens that each hash id stands for. */
  private static final int SPAN = 512;

  @Override
  public Optional<Request> parse(String text, int number) {
    JsonNode line = json(text);
    int input = count(line, "input_length", 1);
    int output = count(line, "output_length", 0);
    if (!line.path("timestamp").isNumber()) {
      throw new IllegalArgumentException("timestamp must be a number of milliseconds");
    }
    double millis = line.path("timestamp").doubleValue();
    Duration at = Duration.ofMillis((long) millis).plusNanos(Math.round(millis % 1 * 1e6));
    // An empty answer still takes one token, which ends it.
    return Optional.of(new Request(at, spans(line.path("hash_ids"), input), Math.max(1, output)));
  }

  private static JsonNode json(String text) {
    try {
      return Wire.JSON.readTree(text);
    } catch (JacksonException e) {
      throw new IllegalArgumentException("it is not JSON", e);
    }
  }

  private static List<Request.Span> spans(JsonNode ids, int input) {
    int count = Math.ceilDiv(input, SPAN);
    if (!ids.isArray()
        || ids.size() != count
        || !ids.valueStream().allMatch(JsonNode::canConvertToLong)) {
      throw new IllegalArgumentException(
          "hash_ids must list %d whole numbers, one for each %d tokens".formatted(count, SPAN));
    }
    return IntStream.range(0, count)
        .mapToObj(i -> new Request.Span(ids.get(i).longValue(), Math.min(SPAN, input - i * SPAN)))
        .toList();
  }

  private static int count(JsonNode line, String field, int least) {
    JsonNode value = line.path(field);
    if (!value.canConvertToInt() || value.intValue() < least) {
      throw new IllegalArgumentException(field + " must be a whole number of at least " + least);
    }
    return value.intValue();
  }
}
