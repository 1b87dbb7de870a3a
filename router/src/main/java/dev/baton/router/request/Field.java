package dev.baton.router.request;

import static dev.baton.router.request.JsonBody.JSON;

import dev.baton.router.error.ApiException;
import dev.baton.text.Characters;
import java.util.AbstractList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** A JSON value and its place in the request, which every complaint about it names. */
public record Field(String path, JsonNode json) {

  /** A member of this object. One that is null counts as absent. */
  public Optional<Field> optional(String name) {
    expect(json.isObject(), "an object");
    return json.hasNonNull(name)
        ? Optional.of(new Field(pathOf(name), json.get(name)))
        : Optional.empty();
  }

  public Field required(String name) {
    return optional(name).orElseThrow(() -> ApiException.invalid(pathOf(name), "is required"));
  }

  public @Nullable String textOrNull(String name) {
    return optional(name).map(Field::text).orElse(null);
  }

  /** The items of a member that is an array, or none if it is absent. */
  public List<Field> list(String name) {
    return optional(name).map(Field::items).orElse(List.of());
  }

  public boolean flag(String name, boolean otherwise) {
    return optional(name).map(Field::bool).orElse(otherwise);
  }

  public boolean bool() {
    expect(json.isBoolean(), "true or false");
    return json.booleanValue();
  }

  /** Half a surrogate pair, as a client that cuts a text may leave, reads as U+FFFD. */
  public String text() {
    expect(json.isString(), "a string");
    return Characters.wellFormed(json.stringValue());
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

  public int integer(int min, int max) {
    if (!isWhole() || json.longValue() < min || json.longValue() > max) {
      throw mismatch("an integer from %d to %d".formatted(min, max));
    }
    return (int) json.longValue();
  }

  /** A view, so that the first wrong item is refused before millions have been given a path. */
  public List<Field> items() {
    expect(json.isArray(), "an array");
    return new AbstractList<>() {
      @Override
      public Field get(int index) {
        return item(index);
      }

      @Override
      public int size() {
        return json.size();
      }
    };
  }

  public Field item(int index) {
    return new Field(path + "[" + index + "]", json.get(index));
  }

  int[] tokenIds(int vocabularySize) {
    expect(json.isArray(), "an array of token ids");
    int[] ids = new int[json.size()];
    for (int i = 0; i < ids.length; i++) {
      JsonNode id = json.get(i);
      boolean plain = id.isInt() && id.intValue() >= 0 && id.intValue() < vocabularySize;
      ids[i] = plain ? id.intValue() : item(i).integer(0, vocabularySize - 1);
    }
    return ids;
  }

  /** This object as plain Java values, without its null members. */
  public Map<String, Object> members() {
    expect(json.isObject(), "an object");
    Map<String, Object> members = new LinkedHashMap<>();
    for (String name : json.propertyNames()) {
      optional(name).ifPresent(member -> members.put(name, member.plain()));
    }
    return members;
  }

  /** The value that this string holds as JSON, or the string itself if it holds no object. */
  public Object embeddedObject() {
    Field inner = embedded();
    return inner.json.isObject() ? inner.plain() : text();
  }

  /** The JSON in this string, or this string if it holds none. A blank one is an empty object. */
  Field embedded() {
    String text = text();
    try {
      return new Field(path, JSON.readTree(text.isBlank() ? "{}" : text));
    } catch (JacksonException e) {
      return this;
    }
  }

  /** Maps, lists, strings, numbers and booleans, with strings and keys read as by {@link #text}. */
  public Object plain() {
    return Objects.requireNonNull(plainOf(json));
  }

  private static @Nullable Object plainOf(JsonNode value) {
    return switch (value.getNodeType()) {
      case OBJECT -> {
        Map<String, @Nullable Object> members = new LinkedHashMap<>();
        value.forEachEntry(
            (name, member) -> members.put(Characters.wellFormed(name), plainOf(member)));
        yield members;
      }
      case ARRAY -> value.valueStream().<@Nullable Object>map(Field::plainOf).toList();
      case STRING -> Characters.wellFormed(value.stringValue());
      case NUMBER -> value.numberValue();
      case BOOLEAN -> value.booleanValue();
      default -> null;
    };
  }

  public ApiException invalid(String complaint) {
    return ApiException.invalid(path, complaint);
  }

  public ApiException unsupported(String advice) {
    String message = "'%s' is not supported with this value: %s.".formatted(path, advice);
    return ApiException.badRequest("unsupported_value", path, message);
  }

  public ApiException mismatch(String expected) {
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
