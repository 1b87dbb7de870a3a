package dev.baton.router.messages;

import static dev.baton.router.messages.Block.typed;
import static java.util.Objects.requireNonNull;

import dev.baton.router.answer.AnswerFormat;
import dev.baton.router.answer.Piece;
import dev.baton.router.answer.Segmenter;
import dev.baton.router.answer.Segmenter.Segment;
import dev.baton.router.answer.StreamEvent;
import dev.baton.router.answer.Usage;
import dev.baton.router.error.ApiException;
import dev.baton.router.error.ErrorShape;
import dev.baton.router.prompt.Job;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** Writes an answer as a message, or as the events that build one. */
final class MessageFormat implements AnswerFormat, Segmenter.Listener {
  private final Job job;
  private final String model;
  private final boolean streams;
  private final Segmenter segmenter = new Segmenter(this);
  private final List<StreamEvent> events = new ArrayList<>();

  // Only an unstreamed answer keeps these two.
  private final ArrayNode content = JsonNodeFactory.instance.arrayNode();
  private final StringBuilder text = new StringBuilder();

  private Usage usage = Usage.NONE;
  private @Nullable Block block;
  private int index;
  private boolean started;

  MessageFormat(Job job, String model) {
    this.job = job;
    this.model = model;
    this.streams = job.request().output().stream();
  }

  @Override
  public String id() {
    return "msg_" + job.id();
  }

  @Override
  public byte[] whole(List<Piece> pieces) {
    Piece answer = pieces.getFirst();
    usage = answer.usage();
    segmenter.accept(answer);
    return JsonMapper.shared().writeValueAsBytes(message().setAll(stop(answer)));
  }

  @Override
  public List<StreamEvent> events(Piece piece) {
    events.clear();
    usage = usage.plus(piece.usage());
    if (!started) {
      started = true;
      send(typed("message_start").set("message", message()));
    }
    segmenter.accept(piece);
    if (piece.finish() != null) {
      send(typed("message_delta").set("delta", stop(piece)).set("usage", usage()));
      send(typed("message_stop"));
    }
    return List.copyOf(events);
  }

  @Override
  public List<StreamEvent> failure(ApiException error) {
    return List.of(StreamEvent.typed(ErrorShape.ANTHROPIC.body(error)));
  }

  @Override
  public void opened(Segment segment) {
    block = new Block(segment, job.callIdPrefix("toolu_", 0));
    if (streams) {
      send(typed("content_block_start").put("index", index).set("content_block", block.empty()));
    }
  }

  @Override
  public void grew(String more) {
    if (streams) {
      sendDelta(requireNonNull(block).delta(more));
    } else {
      text.append(more);
    }
  }

  @Override
  public void closed(boolean cut) {
    Block ended = requireNonNull(block);
    if (streams) {
      if (ended.segment() instanceof Segment.Thought) {
        sendDelta(typed("signature_delta").put("signature", Block.SIGNATURE));
      }
      send(typed("content_block_stop").put("index", index++));
    } else {
      content.add(ended.whole(text.toString()));
      text.setLength(0);
    }
  }

  private void sendDelta(ObjectNode delta) {
    send(typed("content_block_delta").put("index", index).set("delta", delta));
  }

  private void send(ObjectNode event) {
    events.add(StreamEvent.typed(event));
  }

  private ObjectNode message() {
    ObjectNode message = typed("message").put("id", id()).put("role", "assistant");
    message.put("model", model).set("content", content);
    return message.putNull("stop_reason").putNull("stop_sequence").set("usage", usage());
  }

  private ObjectNode stop(Piece last) {
    Integer asked = job.request().stopping().maxTokens();
    String reason =
        switch (requireNonNull(last.finish())) {
          case TOOL_CALLS -> "tool_use";
          case STOP -> last.stopString() == null ? "end_turn" : "stop_sequence";
          case LENGTH ->
              asked != null && usage.completion() < asked
                  ? "model_context_window_exceeded"
                  : "max_tokens";
        };
    return JsonNodeFactory.instance
        .objectNode()
        .put("stop_reason", reason)
        .put("stop_sequence", reason.equals("stop_sequence") ? last.stopString() : null);
  }

  /** This API counts cached tokens apart from the other input. Caching costs nothing here. */
  private ObjectNode usage() {
    return JsonNodeFactory.instance
        .objectNode()
        .put("input_tokens", usage.prompt() - usage.cached())
        .put("cache_creation_input_tokens", 0)
        .put("cache_read_input_tokens", usage.cached())
        .put("output_tokens", usage.completion());
  }
}
