package dev.baton.router.responses;

import dev.baton.router.answer.AnswerFormat;
import dev.baton.router.answer.Ending;
import dev.baton.router.answer.LogprobsJson;
import dev.baton.router.answer.Piece;
import dev.baton.router.answer.StreamEvent;
import dev.baton.router.answer.Usage;
import dev.baton.router.error.ApiException;
import dev.baton.router.prompt.Job;
import dev.baton.router.prompt.ServedModel;
import java.time.Instant;
import java.util.List;
import org.springframework.http.HttpStatus;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** Writes an answer as a response or as its events, and stores it before the client has its end. */
final class ResponseFormat implements AnswerFormat {
  private final String id;
  private final ResponseSettings settings;
  private final List<Json> input;
  private final History history;
  private final String model;
  private final long createdAt = Instant.now().getEpochSecond();
  private final ResponseEvents events;
  private final Output output;
  private Usage usage = Usage.NONE;
  private boolean started;

  ResponseFormat(
      Job job, ServedModel model, ResponseSettings settings, List<Json> input, History history) {
    this.id = Ids.response(job.id());
    this.settings = settings;
    this.input = input;
    this.history = history;
    this.model = model.name();
    this.events = new ResponseEvents(job.request().output().stream());
    LogprobsJson logprobs =
        new LogprobsJson(model.vocabulary(), job.request().output().tokensAsIds());
    this.output = new Output(id, job.callIdPrefix("call_", 0), settings, logprobs, events);
  }

  @Override
  public String id() {
    return id;
  }

  @Override
  public byte[] whole(List<Piece> pieces) {
    pieces.forEach(this::accept);
    return JsonMapper.shared().writeValueAsBytes(finish(pieces.getLast()));
  }

  @Override
  public List<StreamEvent> events(Piece piece) {
    if (!started) {
      started = true;
      ObjectNode empty = response(head("in_progress")).json();
      events.status("created", empty);
      events.status("in_progress", empty);
    }
    accept(piece);
    if (piece.finish() != null) {
      ObjectNode response = finish(piece);
      events.status(response.get("status").stringValue(), response);
    }
    return events.take();
  }

  @Override
  public List<StreamEvent> failure(ApiException error) {
    boolean busy = error.status().isSameCodeAs(HttpStatus.TOO_MANY_REQUESTS);
    ObjectNode head = head("failed");
    head.putObject("error")
        .put("code", busy ? "rate_limit_exceeded" : "server_error")
        .put("message", error.getMessage());
    events.error(error);
    events.status("failed", response(head).json());
    return events.take();
  }

  @Override
  public boolean repeatsAnswer() {
    return true;
  }

  @Override
  public boolean needsEveryPiece() {
    return settings.topLogprobs() != null;
  }

  private void accept(Piece piece) {
    usage = usage.plus(piece.usage());
    output.accept(piece);
  }

  private ObjectNode finish(Piece last) {
    boolean cut = last.finish() == Ending.LENGTH;
    ObjectNode head = head(cut ? "incomplete" : "completed");
    if (cut) {
      head.putObject("incomplete_details").put("reason", "max_output_tokens");
    } else {
      head.put("completed_at", Instant.now().getEpochSecond());
    }
    ObjectNode counts = head.putObject("usage").put("input_tokens", usage.prompt());
    counts.put("output_tokens", usage.completion());
    counts.put("total_tokens", usage.prompt() + usage.completion());
    counts
        .putObject("input_tokens_details")
        .put("cached_tokens", usage.cached())
        .put("cache_write_tokens", 0);
    counts.putObject("output_tokens_details").put("reasoning_tokens", usage.reasoning());
    Response response = response(head);
    if (settings.stores()) {
      history.keep(id, response);
    }
    return response.json();
  }

  private ObjectNode head(String status) {
    ObjectNode head = JsonMapper.shared().createObjectNode();
    head.put("id", id).put("object", "response").put("created_at", createdAt);
    head.put("status", status).put("model", model).putNull("error").putNull("incomplete_details");
    return head.setAll(settings.repeated().parse().asObject());
  }

  private Response response(ObjectNode head) {
    return new Response(
        new Json(head), settings.instructions(), settings.tools(), input, output.items());
  }
}
