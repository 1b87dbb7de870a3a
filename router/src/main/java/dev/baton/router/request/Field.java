package dev.baton.router.request;

import dev.baton.router.error.ApiException;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.springframework.http.HttpStatus;
import tools.jackson.core.JacksonException;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.core.TokenStreamLocation;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A JSON value and its place in the request, which every complaint about it names. */
record Field(String path, JsonNode json) {
  private static final JsonMapper JSON =
      JsonMapper.builder().enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION).build();

  static Field ofBody(byte[] body, Limits limits) {
    requireFewValues(body, limits.maxValues());
    int maxDepth = limits.maxJsonDepth();
    JsonNode json;
    try {
      json = JSON.readTree(body);
    } catch (JacksonException e) {
      throw ApiException.badRequest("invalid_json", null, "The body is not valid JSON" + detail(e));
    }
    if (!json.isObject()) {
      throw ApiException.badRequest("invalid_json", null, "The body must be a JSON object.");
    }
    if (nestsBeyond(json, maxDepth)) {
      String message = "The body nests deeper than the limit of %d levels.".formatted(maxDepth);
      throw ApiException.badRequest("invalid_json", null, message);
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

  /** A member of this object. One that is null counts as absent. */
  Optional<Field> optional(String name) {
    expect(json.isObject(), "an object");
    return json.hasNonNull(name)
        ? Optional.of(new Field(pathOf(name), json.get(name)))
        : Optional.empty();
  }

  Field required(String name) {
    return optional(name).orElseThrow(() -> ApiException.invalid(pathOf(name), "is required"));
  }

  boolean flag(String name, boolean otherwise) {
    return optional(name).map(Field::bool).orElse(otherwise);
  }

  boolean bool() {
    expect(json.isBoolean(), "true or false");
    return json.booleanValue();
  }

  String text() {
    expect(json.isString(), "a string");
    String text = json.stringValue();
    if (!StandardCharsets.UTF_8.newEncoder().canEncode(text)) {
      throw invalid("is not valid Unicode: it holds half of a surrogate pair");
    }
    return text;
  }

  double number(int min, int max) {
    double value = json.doubleValueOpt().orElse(Double.NaN);
    if (!(value >= min && value <= max)) {
      throw mismatch("a number from %d to %d".formatted(min, max));
    }
    return value;
  }

  /** Takes 16.0 for 16, since some languages write every number that way. */
  long wholeNumber() {
    expect(isWhole(), "an integer of at most 64 bits");
    return json.longValue();
  }

  int integer(int min, int max) {
    if (!isWhole() || json.longValue() < min || json.longValue() > max) {
      throw mismatch("an integer from %d to %d".formatted(min, max));
    }
    return (int) json.longValue();
  }

  List<Field> items() {
    expect(json.isArray(), "an array");
    return IntStream.range(0, json.size()).mapToObj(this::item).toList();
  }

  Field item(int index) {
    return new Field(path + "[" + index + "]", json.get(index));
  }

  int[] tokenIds(int vocabularySize) {
    expect(json.isArray(), "an array of token ids");
    return IntStream.range(0, json.size())
        .map(i -> item(i).integer(0, vocabularySize - 1))
        .toArray();
  }

  /** This object as plain Java values, without its null members. */
  Map<String, Object> members() {
    expect(json.isObject(), "an object");
    Map<String, Object> members = new LinkedHashMap<>();
    for (String name : json.propertyNames()) {
      optional(name).ifPresent(member -> members.put(name, member.plain()));
    }
    return members;
  }

  /** The value that this string holds as JSON, or the string itself if it holds no object. */
  Object embeddedObject() {
    String text = text();
    try {
      JsonNode inner = JSON.readTree(text.isBlank() ? "{}" : text);
      return inner.isObject() ? new Field(path, inner).plain() : text;
    } catch (JacksonException e) {
      return text;
    }
  }

  Object plain() {
    requireUnicode();
    return JSON.treeToValue(json, Object.class);
  }

  void requireUnicode() {
    new Field(path, JSON.stringNode(json.toString())).text();
  }

  ApiException invalid(String complaint) {
    return ApiException.invalid(path, complaint);
  }

  ApiException unsupported(String advice) {
    String message = "'%s' is not supported with this value: %s.".formatted(path, advice);
    return ApiException.badRequest("unsupported_value", path, message);
  }

  ApiException mismatch(String expected) {
    return invalid("must be %s, not %s".formatted(expected, ApiException.excerpt(json.toString())));
  }

  private void expect(boolean condition, String expected) {
    if (!condition) {
      throw mismatch(expected);
    }
  }

  private boolean isWhole() {
    return json.canConvertToExactIntegral() && json.canConvertToLong();
  }

  private String pathOf(String name) {
    return path.isEmpty() ? name : path + "." + name;
  }
}
