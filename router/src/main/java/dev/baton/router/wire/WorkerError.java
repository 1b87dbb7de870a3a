package dev.baton.router.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.router.error.ApiException;
import dev.baton.router.nodes.NodeClient;
import io.netty.buffer.ByteBuf;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Why a worker has given no answer.
 *
 * @param reason never quotes the worker, which may quote the request
 * @param refusal what the client is told, if the request is to blame and no other worker would
 *     differ
 * @param status what the worker answered, or 0 if it has not
 * @param cause of a failure to connect
 */
public record WorkerError(
    String reason, int status, @Nullable ApiException refusal, @Nullable Throwable cause) {
  public boolean isBusy() {
    return isBusy(status);
  }

  private static boolean isBusy(int status) {
    return status == 429 || status == 503;
  }

  static WorkerError unreachable(Throwable cause) {
    return new WorkerError(NodeClient.explain(cause), 0, null, cause);
  }

  public static WorkerError broke(String reason) {
    return new WorkerError(reason, 0, null, null);
  }

  static WorkerError tooLong(int mib) {
    String reason = "its answer is over %d MiB".formatted(mib);
    return new WorkerError(
        reason,
        0,
        ApiException.invalid("stream", "must be true for an answer of over %d MiB".formatted(mib)),
        null);
  }

  static WorkerError answered(int status, ByteBuf body) {
    return of(status, error(body.toString(UTF_8)));
  }

  /** A chat's error event has its status as its code. The other APIs have a word for it. */
  static WorkerError reported(ByteBuf data) {
    ObjectNode error = error(data.toString(UTF_8));
    int status =
        switch (error.path("type").asString(error.path("code").asString(""))) {
          case "invalid_request_error", "invalid_prompt" -> 400;
          case "rate_limit_error", "rate_limit_exceeded", "overloaded_error" -> 429;
          default -> 500;
        };
    return of(error.path("code").intValue(status), error);
  }

  private static WorkerError of(int status, ObjectNode error) {
    if (Connections.refusesKey(status)) {
      return new WorkerError(Connections.KEY_REFUSED, status, null, null);
    }

    // vLLM answers 501 if its model is not one for that route.
    boolean invalid =
        (status >= 400 && status < 500 && status != 408 && !isBusy(status)) || status == 501;
    return new WorkerError(
        "it answered " + status,
        status,
        invalid ? ApiException.relayed(status, error) : null,
        null);
  }

  /** vLLM's errors have OpenAI's shape, and most of SGLang's lack its outer object. */
  private static ObjectNode error(String body) {
    JsonNode json;
    try {
      json = JsonMapper.shared().readTree(body);
    } catch (JacksonException e) {
      json = MissingNode.getInstance();
    }
    json = json.has("response") ? json.get("response") : json;
    if ((json.has("error") ? json.get("error") : json) instanceof ObjectNode error
        && error.has("message")) {
      return error;
    }
    return ApiException.badRequest(
            "worker_refused",
            null,
            "A worker has refused the request: " + ApiException.excerpt(body))
        .body()
        .withObject("error");
  }
}
