package dev.baton.router.error;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.http.HttpStatusCode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** A request that ends without an answer, for a reason that its client is told. */
public final class ApiException extends RuntimeException {
  private static final int MAX_QUOTED_CHARS = 80;

  private static final String ENGINE_FAULT = "engine_fault";

  private static final Duration SOON = Duration.ofSeconds(1);

  private final HttpStatusCode status;
  private final String code;
  private final @Nullable String param;
  private final @Nullable Duration retryAfter;
  private @Nullable ObjectNode relayed;

  public ApiException(HttpStatusCode status, String code, @Nullable String param, String message) {
    this(status, code, param, message, null);
  }

  private ApiException(
      HttpStatusCode status,
      String code,
      @Nullable String param,
      String message,
      @Nullable Duration retryAfter) {
    super(message, null, false, false);
    this.retryAfter = retryAfter;
    this.status = status;
    this.code = code;
    this.param = param;
  }

  /** The {@code complaint} continues a sentence that starts with the field's name. */
  public static ApiException invalid(String param, String complaint) {
    return badRequest("invalid_value", param, "'%s' %s.".formatted(param, complaint));
  }

  public static ApiException badRequest(String code, @Nullable String param, String message) {
    return new ApiException(HttpStatus.BAD_REQUEST, code, param, message);
  }

  public static ApiException unknownModel(String name, List<String> served) {
    String message =
        "The model '%s' does not exist. This server has '%s'."
            .formatted(excerpt(name), String.join("', '", served));
    return new ApiException(HttpStatus.NOT_FOUND, "model_not_found", "model", message);
  }

  /** A worker's own refusal of a request, whose {@code error} object the client gets as it is. */
  public static ApiException relayed(int status, ObjectNode error) {
    ApiException refusal =
        new ApiException(
            HttpStatusCode.valueOf(status),
            "worker_refused",
            null,
            "a worker has refused the request");
    refusal.relayed = error;
    return refusal;
  }

  public static ApiException busy(String reason) {
    return busy(reason, SOON);
  }

  public static ApiException busy(String reason, Duration retryAfter) {
    String message = "The server is busy: %s. Try again shortly.".formatted(reason);
    return new ApiException(HttpStatus.TOO_MANY_REQUESTS, "server_busy", null, message, retryAfter);
  }

  public static ApiException unavailable(String reason) {
    String message = "The request cannot be served: %s.".formatted(reason);
    return new ApiException(HttpStatus.SERVICE_UNAVAILABLE, "unavailable", null, message, SOON);
  }

  /** For a request that has broken an engine. */
  public static ApiException engineFault(String reason) {
    String message = "The request is refused: %s.".formatted(reason);
    return new ApiException(HttpStatus.UNPROCESSABLE_CONTENT, ENGINE_FAULT, null, message);
  }

  /** A client's text, cut to a length that a message can repeat. */
  public static String excerpt(String text) {
    return text.codePointCount(0, text.length()) <= MAX_QUOTED_CHARS
        ? text
        : text.substring(0, text.offsetByCodePoints(0, MAX_QUOTED_CHARS)) + "...";
  }

  public HttpStatusCode status() {
    return status;
  }

  public String code() {
    return code;
  }

  /** Whether the request was sound, and the cluster refused or failed it. */
  public boolean isClustersFault() {
    return status.is5xxServerError()
        || status.isSameCodeAs(HttpStatus.TOO_MANY_REQUESTS)
        || code.equals(ENGINE_FAULT);
  }

  /** When the same request might succeed. Empty if waiting will not help. */
  public Optional<Duration> retryAfter() {
    return Optional.ofNullable(retryAfter);
  }

  /** The error in OpenAI's shape. */
  public ObjectNode body() {
    ObjectNode body = JsonNodeFactory.instance.objectNode();
    if (relayed != null) {
      return body.set("error", relayed);
    }
    body.putObject("error")
        .put("message", getMessage())
        .put("type", type())
        .put("param", param)
        .put("code", code);
    return body;
  }

  private String type() {
    if (status.isSameCodeAs(HttpStatus.TOO_MANY_REQUESTS)) {
      return "rate_limit_error";
    }
    return status.is4xxClientError() ? "invalid_request_error" : "server_error";
  }
}
