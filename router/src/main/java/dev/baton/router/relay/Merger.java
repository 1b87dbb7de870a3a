package dev.baton.router.relay;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.router.answer.StreamEvent;
import dev.baton.router.error.ApiException;
import dev.baton.router.wire.Events;
import dev.baton.router.wire.WorkerEvent;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.ByteBufUtil;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/**
 * Makes one stream of those to a {@link ChoiceFanOut}'s requests, with one id, numbered choices and
 * one usage.
 */
final class Merger {
  private static final List<String> SHARED = List.of("id", "created");

  private final Usages usages;
  private final ByteBufAllocator allocator;
  private @Nullable ObjectNode first;

  Merger(Usages usages, ByteBufAllocator allocator) {
    this.usages = usages;
    this.allocator = allocator;
  }

  /**
   * A choice's events as the whole answer's. Its end and its usage wait for {@link #lastEvents}.
   */
  ByteBuf renumber(int choice, ByteBuf events) {
    StringBuilder text = new StringBuilder();
    for (WorkerEvent event : Events.in(events)) {
      WorkerEvent.Kind kind = event.kind();
      if (kind == WorkerEvent.Kind.ERROR) {
        throw ApiException.unavailable("the decode worker ended its stream with an error");
      }
      if (kind != WorkerEvent.Kind.END) {
        ObjectNode chunk = read(choice, event.data().toString(UTF_8));
        if (!chunk.path("choices").isEmpty() || !chunk.hasNonNull("usage")) {
          text.append(StreamEvent.unnamed(chunk).text());
        }
      }
    }
    return ByteBufUtil.writeUtf8(allocator, text);
  }

  ByteBuf lastEvents() {
    ObjectNode frame = Objects.requireNonNull(first);
    frame.putArray("choices");
    String usage =
        usages
            .total()
            .map(total -> StreamEvent.unnamed(frame.set("usage", total)).text())
            .orElse("");
    return ByteBufUtil.writeUtf8(allocator, usage + StreamEvent.DONE.text());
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
    usages.note(choice, part.path("usage"));
    return part;
  }
}
