package dev.baton.router.wire;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.baton.router.error.ApiException;
import dev.baton.router.splice.Members;
import io.netty.buffer.ByteBuf;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/**
 * A server-sent event from a worker, valid for as long as the buffer that it lies in. The Responses
 * and Messages APIs name their events, and chats and completions do not.
 *
 * @param name empty if it has none
 * @param dataStart where its one line of data begins in that buffer
 */
public record WorkerEvent(String name, ByteBuf data, int dataStart) {
  /** What an event means for its stream. */
  public enum Kind {
    /** Workers send these before they know whether the prompt's KV will arrive. */
    OPENING,
    OUTPUT,
    END,
    ERROR
  }

  private static final int MAX_DEPTH = 64;

  /** An error or a role is named within this many. */
  private static final int START_BYTES = 1024;

  public int dataEnd() {
    return dataStart + data.readableBytes();
  }

  public Kind kind() {
    return switch (name) {
      case "message_start", "ping", "response.created", "response.queued", "response.in_progress" ->
          Kind.OPENING;
      case "message_stop", "response.completed", "response.incomplete", "response.cancelled" ->
          Kind.END;
      case "error", "response.failed" -> Kind.ERROR;
      case "" -> kindOfChunk();
      default -> Kind.OUTPUT;
    };
  }

  /** Empty unless its data is a JSON object. */
  public Optional<Members> json() {
    return objectIn(data);
  }

  /** The same, for an answer that is not streamed. */
  public static Optional<Members> objectIn(ByteBuf json) {
    try {
      return Optional.of(Members.of(json, MAX_DEPTH));
    } catch (ApiException _) {
      return Optional.empty();
    }
  }

  /** Most chunks lack the words that could make them anything but output, and are not parsed. */
  private Kind kindOfChunk() {
    String start = data.toString(0, Math.min(data.readableBytes(), START_BYTES), ISO_8859_1);
    if (start.strip().equals(Events.DONE)) {
      return Kind.END;
    }
    boolean isPlain = !start.contains("\"error\"") && !start.contains("\"role\"");
    return isPlain ? Kind.OUTPUT : json().map(WorkerEvent::kindOf).orElse(Kind.OUTPUT);
  }

  private static Kind kindOf(Members chunk) {
    if (chunk.has("error") || "error".equals(chunk.value("object").stringValue(null))) {
      return Kind.ERROR;
    }
    return chunk.objects("choices").stream().anyMatch(WorkerEvent::hasOnlyRole)
        ? Kind.OPENING
        : Kind.OUTPUT;
  }

  private static boolean hasOnlyRole(Members choice) {

    return choice.value("delta") instanceof ObjectNode delta
        && delta.has("role")
        && delta
            .without("role")
            .valueStream()
            .allMatch(each -> each.isNull() || "".equals(each.stringValue(null)));
  }
}
