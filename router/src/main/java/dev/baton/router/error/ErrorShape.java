package dev.baton.router.error;

import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** How an API writes an error, in a body or in a stream. */
public enum ErrorShape {
  OPENAI,
  ANTHROPIC;

  public static ErrorShape forPath(String path) {
    return path.startsWith("/v1/messages") ? ANTHROPIC : OPENAI;
  }

  public ObjectNode body(ApiException error) {
    return this == OPENAI ? error.body() : anthropic(error);
  }

  private static ObjectNode anthropic(ApiException error) {
    String message = error.body().at("/error/message").asString("");
    // Clients look for these words to know that they should shorten a conversation.
    String prefix = error.code().equals("context_length_exceeded") ? "prompt is too long: " : "";
    ObjectNode body = JsonNodeFactory.instance.objectNode().put("type", "error");
    body.putObject("error").put("type", anthropicType(error)).put("message", prefix + message);
    return body;
  }

  private static String anthropicType(ApiException error) {
    return switch (error.status().value()) {
      case 401 -> "authentication_error";
      case 403 -> "permission_error";
      case 404 -> "not_found_error";
      case 413 -> "request_too_large";
      case 429 -> "rate_limit_error";
      case 503 -> "overloaded_error";
      case 408, 504 -> "timeout_error";
      default -> error.status().is4xxClientError() ? "invalid_request_error" : "api_error";
    };
  }
}
