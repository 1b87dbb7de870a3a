package dev.baton.router.relay;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.router.error.ApiException;
import dev.baton.router.wire.Events;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.ByteBufUtil;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.util.RawValue;

/**
 * Makes one answer of those to a {@link Fan}'s requests, with one id, numbered choices and one
 * usage.
 */
final class Merger {
  /** Of the choices that are collected for an answer that is not streamed. */
  private static final int MAX_COLLECTED_MIB = 32;

  private static final List<String> SHARED = List.of("id", "created");

  private final int n;
  private final ByteBufAllocator allocator;
  private final Map<Integer, String> collected = new TreeMap<>();
  private final Map<Integer, ObjectNode> usages = new TreeMap<>();
  private long collectedBytes;
  private @Nullable ObjectNode first;

  /** Each {@code n} choices in a row have one prompt. */
  Merger(int n, ByteBufAllocator allocator) {
    this.n = n;
    this.allocator = allocator;
  }

  /**
   * A choice's events as the whole answer's. Its end and its usage wait for {@link #lastEvents}.
   */
  ByteBuf renumber(int choice, ByteBuf events) {
    StringBuilder text = new StringBuilder();
    for (String line :
        events.toString(UTF_8).lines().filter(each -> each.startsWith(Events.DATA)).toList()) {
      String data = line.substring(Events.DATA.length()).strip();
      if (Events.isError(data)) {
        throw ApiException.unavailable("the decode worker ended its stream with an error");
      }
      if (!data.equals(Events.DONE)) {
        ObjectNode chunk = read(choice, data);
        if (!chunk.path("choices").isEmpty() || !chunk.hasNonNull("usage")) {
          text.append(event(chunk));
        }
      }
    }
    return ByteBufUtil.writeUtf8(allocator, text);
  }

  ByteBuf lastEvents() {
    return ByteBufUtil.writeUtf8(
        allocator, (usages.isEmpty() ? "" : event(frame())) + event(Events.DONE));
  }

  void collect(int choice, ByteBuf answer) {
    collectedBytes += answer.readableBytes();
    if (collectedBytes > MAX_COLLECTED_MIB << 20) {
      throw ApiException.invalid(
          "stream", "must be true for an answer of over %d MiB".formatted(MAX_COLLECTED_MIB));
    }
    collected.put(choice, read(choice, answer.toString(UTF_8)).path("choices").path(0).toString());
  }

  ByteBuf whole() {
    ObjectNode answer = frame();
    collected
        .values()
        .forEach(choice -> answer.withArray("choices").addRawValue(new RawValue(choice)));
    return ByteBufUtil.writeUtf8(allocator, answer.toString());
  }

  private ObjectNode read(int choice, String json) {
    ObjectNode part;
    try {
      part = JsonMapper.shared().readTree(json).asObject();
    } catch (JacksonException e) {
      throw ApiException.unavailable("the decode worker's answer is not a JSON object");
    }
    if (first == null) {
      first = part.objectNode().setAll(part);
      first.remove("choices");
    }
    for (String name : SHARED) {
      if (first.has(name)) {
        part.set(name, first.get(name));
      }
    }
    for (JsonNode each : part.path("choices")) {
      if (each instanceof ObjectNode numbered) {
        numbered.put("index", choice);
      }
    }
    if (part.get("usage") instanceof ObjectNode usage) {
      usages.put(choice, usage);
    }
    return part;
  }

  /** The answer without choices. A prompt is counted once, however many choices it has. */
  private ObjectNode frame() {
    ObjectNode frame = Objects.requireNonNull(first);
    frame.putArray("choices");
    if (!usages.isEmpty()) {
      ObjectNode total = frame.putObject("usage");
      usages.forEach((choice, usage) ->
          add(
              total,
              choice % n == 0
                  ? usage
                  : usage.without(List.of("prompt_tokens", "prompt_tokens_details"))));
      total.put(
          "total_tokens",
          total.path("prompt_tokens").asLong(0) + total.path("completion_tokens").asLong(0));
    }
    return frame;
  }

  private static void add(ObjectNode total, JsonNode usage) {
    usage.forEachEntry((name, value) -> {
      if (value.isNumber()) {
        total.put(name, total.path(name).asLong(0) + value.asLong(0));
      } else if (value.isObject()) {
        add(total.get(name) instanceof ObjectNode sums ? sums : total.putObject(name), value);
      }
    });
  }

  private static String event(Object data) {
    return "data: " + data + "\n\n";
  }
}
