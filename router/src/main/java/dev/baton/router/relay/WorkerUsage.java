package dev.baton.router.relay;

import dev.baton.router.answer.Usage;
import dev.baton.router.splice.Members;
import dev.baton.router.wire.Events;
import dev.baton.router.wire.WorkerEvent;
import io.netty.buffer.ByteBuf;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Reads and corrects the {@code usage} of a worker's answer, in each API's names for it. */
final class WorkerUsage {
  /** Where the first and last events of the Messages and Responses APIs have theirs. */
  private static final List<String> WRAPPERS = List.of("message", "response");

  private static final List<String> DETAILS =
      List.of("prompt_tokens_details", "input_tokens_details");
  private static final String CACHED = "cached_tokens";
  private static final String CACHE_READ = "cache_read_input_tokens";

  private WorkerUsage() {}

  /** Most events have none, and are not parsed. */
  static Optional<Usage> in(WorkerEvent event) {
    return isMentionedIn(event.data()) ? event.json().flatMap(WorkerUsage::in) : Optional.empty();
  }

  private static boolean isMentionedIn(ByteBuf json) {
    return json.toString(StandardCharsets.ISO_8859_1).contains("\"usage\"");
  }

  /** Of an event, or of a whole answer. */
  static Optional<Usage> in(Members json) {
    return json.value("usage") instanceof ObjectNode usage
        ? Optional.of(read(usage))
        : WRAPPERS.stream()
            .flatMap(name -> json.object(name).flatMap(WorkerUsage::in).stream())
            .findFirst();
  }

  /** Anthropic's {@code input_tokens} leaves out what was read from the cache or written to it. */
  private static Usage read(JsonNode usage) {
    int cacheRead = count(usage, CACHE_READ);
    return new Usage(
        count(usage, "prompt_tokens")
            + count(usage, "input_tokens")
            + cacheRead
            + count(usage, "cache_creation_input_tokens"),
        cacheRead
            + count(usage.path(DETAILS.getFirst()), CACHED)
            + count(usage.path(DETAILS.getLast()), CACHED),
        count(usage, "completion_tokens") + count(usage, "output_tokens"));
  }

  private static int count(JsonNode usage, String name) {
    return Math.max(0, usage.path(name).asInt(0));
  }

  /** Takes over a part of an answer, and gives it back with this cache hit in its usage. */
  static ByteBuf withCached(int tokens, ByteBuf part, boolean isStream) {
    if (isStream && !isMentionedIn(part)) {
      return part;
    }
    ByteBuf corrected = part.alloc().directBuffer(part.readableBytes());
    for (WorkerEvent event :
        isStream ? Events.in(part) : List.of(new WorkerEvent("", part.slice(), 0))) {
      event
          .json()
          .flatMap(json -> withCached(tokens, json))
          .map(Members::write)
          .ifPresent(json -> {
            corrected.writeBytes(part, event.dataStart() - part.readerIndex()).writeBytes(json);
            part.readerIndex(event.dataEnd());
            json.release();
          });
    }
    corrected.writeBytes(part);
    part.release();
    return corrected;
  }

  /** Empty if nothing needs to change. */
  private static Optional<Members> withCached(int tokens, Members json) {
    if (json.value("usage") instanceof ObjectNode usage) {
      return correct(usage, tokens)
          ? Optional.of(json.with("usage", usage.toString()))
          : Optional.empty();
    }
    return WRAPPERS.stream()
        .flatMap(name ->
            json
                .object(name)
                .flatMap(inner -> withCached(tokens, inner))
                .map(inner -> json.with(name, inner.toString()))
                .stream())
        .findFirst();
  }

  private static boolean correct(ObjectNode usage, int tokens) {
    int surplus = read(usage).cached() - tokens;
    if (surplus != 0 && usage.has(CACHE_READ)) {
      usage
          .put(CACHE_READ, tokens)
          .put("input_tokens", Math.max(0, count(usage, "input_tokens") + surplus));
      return true;
    }
    Optional<String> details =
        DETAILS.stream().filter(name -> surplus != 0 && usage.has(name)).findFirst();
    details.ifPresent(name ->
        (usage.get(name) instanceof ObjectNode given ? given : usage.putObject(name))
            .put(CACHED, tokens));
    return details.isPresent();
  }
}
