package dev.baton.router.relay;

import dev.baton.router.answer.StreamEvent;
import dev.baton.router.error.ApiException;
import dev.baton.router.error.ErrorShape;
import dev.baton.router.request.Endpoint;
import dev.baton.router.wire.WorkerEvent;
import java.util.List;
import tools.jackson.databind.node.ObjectNode;

/** The event with which the router ends a stream that a worker has begun. */
final class ErrorEvents {
  private ErrorEvents() {}

  /** {@code sent} are the stream's last events, latest first. */
  static StreamEvent of(Endpoint endpoint, ApiException error, List<WorkerEvent> sent) {
    ObjectNode body = ErrorShape.forPath(endpoint.path()).body(error);
    return switch (endpoint) {
      case MESSAGES -> StreamEvent.typed(body);
      case RESPONSES -> StreamEvent.typed(ofResponse(body, sent));
      default -> StreamEvent.unnamed(body);
    };
  }

  /** OpenAI's description has the error's fields in the event, and its SDK looks for the object. */
  private static ObjectNode ofResponse(ObjectNode body, List<WorkerEvent> sent) {
    int last =
        sent.stream()
            .findFirst()
            .flatMap(WorkerEvent::json)
            .map(event -> event.value("sequence_number").asInt(0))
            .orElse(0);
    return body.setAll(body.withObject("error"))
        .put("type", "error")
        .put("sequence_number", last + 1);
  }
}
