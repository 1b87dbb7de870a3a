package dev.baton.router.request;

import dev.baton.router.error.ApiException;
import dev.baton.router.error.BodyErrors;
import org.springframework.http.HttpStatus;
import tools.jackson.core.JacksonException;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.core.TokenStreamLocation;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Parses a request's body, within the limits on its size and nesting. */
final class JsonBody {
  static final JsonMapper JSON =
      JsonMapper.builder().enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION).build();

  private JsonBody() {}

  static Field read(byte[] body, Limits limits) {
    requireFewValues(body, limits.maxValues());
    int maxDepth = limits.maxJsonDepth();
    JsonNode json;
    try {
      json = JSON.readTree(body);
    } catch (JacksonException e) {
      throw BodyErrors.malformed(detail(e));
    }
    if (!json.isObject()) {
      throw BodyErrors.notAnObject();
    }
    if (nestsBeyond(json, maxDepth)) {
      throw BodyErrors.tooDeep(maxDepth);
    }
    return new Field("", json);
  }

  private static boolean nestsBeyond(JsonNode json, int levels) {
    if (!json.isContainer()) {
      return false;
    }
    for (JsonNode child : json) {
      if (levels > 0 && nestsBeyond(child, levels - 1)) {
        return true;
      }
    }
    return levels == 0;
  }

  /** Counts inside strings too, since a tool call's arguments are JSON in a string. */
  private static void requireFewValues(byte[] body, int most) {
    int values = 0;
    for (byte b : body) {
      values += b == ',' || b == '[' || b == '{' ? 1 : 0;
    }
    if (values > most) {
      String message =
          "The body has %d commas and opening brackets, and the limit is %d."
              .formatted(values, most);
      throw new ApiException(HttpStatus.CONTENT_TOO_LARGE, "body_too_large", null, message);
    }
  }

  private static String detail(JacksonException e) {
    TokenStreamLocation at = e.getLocation();
    String place =
        at == null || at.getLineNr() < 1
            ? ""
            : " at line %d, column %d".formatted(at.getLineNr(), at.getColumnNr());
    return place + ": " + e.getOriginalMessage();
  }
}
