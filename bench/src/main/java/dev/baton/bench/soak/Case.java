package dev.baton.bench.soak;

import java.util.HashMap;
import java.util.Map;

/** A request, and what one idle node answers. */
public record Case(Map<String, Object> request, Answer reference) {
  /** A salt changes nothing in the answer, and only requests with the same one share blocks. */
  static Map<String, Object> salted(Map<String, Object> request, String salt) {
    Map<String, Object> salted = new HashMap<>(request);
    salted.put("cache_salt", salt);
    return salted;
  }
}
