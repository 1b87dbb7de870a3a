package dev.baton.router.responses;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.router.request.BodySize;
import java.util.Arrays;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.util.RawValue;

/** A JSON value as its bytes. It is comparable so that colliding hashes cannot slow a map. */
final class Json implements Comparable<Json> {
  private final byte[] bytes;
  private final int hash;
  private final long weight;

  Json(JsonNode value) {
    bytes = JsonMapper.shared().writeValueAsBytes(value);
    hash = Arrays.hashCode(bytes);
    weight = BodySize.of(bytes).weight();
  }

  int size() {
    return bytes.length;
  }

  /** What parsing it costs, as for a body. */
  long weight() {
    return weight;
  }

  JsonNode parse() {
    return JsonMapper.shared().readTree(bytes);
  }

  RawValue raw() {
    return new RawValue(new String(bytes, UTF_8));
  }

  @Override
  public int compareTo(Json other) {
    return Arrays.compare(bytes, other.bytes);
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Json json && Arrays.equals(bytes, json.bytes);
  }

  @Override
  public int hashCode() {
    return hash;
  }
}
