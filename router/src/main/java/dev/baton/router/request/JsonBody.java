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
public final class JsonBody {
  static final JsonMapper JSON =
      JsonMapper.builder().enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION).build();

  private JsonBody() {}

  public static Field read(byte[] body, Limits limits) {
    requireUtf8(body);
    BodySize size = BodySize.of(body);
    if (size.depth() > limits.maxJsonDepth()) {
      throw BodyErrors.tooDeep(limits.maxJsonDepth());
    }
    requireFewValues(size.values(), limits.maxValues());
    JsonNode json;
    try {
      json = JSON.readTree(body);
    } catch (JacksonException e) {
      throw BodyErrors.malformed(detail(e));
    }
    if (!json.isObject()) {
      throw BodyErrors.notAnObject();
    }
    return new Field("", json);
  }

  /** Jackson would also read UTF-16 and UTF-32, which {@link BodySize} cannot measure. */
  private static void requireUtf8(byte[] body) {
    for (int at = 0; at < Math.min(body.length, Integer.BYTES); at++) {
      if (body[at] == 0) {
        throw BodyErrors.malformed(": it must be UTF-8, not UTF-16 or UTF-32.");
      }
    }
  }

  private static void requireFewValues(long values, int most) {
    if (values > most) {
      String message =
          "The body has %d JSON values other than token ids, and the limit is %d."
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
