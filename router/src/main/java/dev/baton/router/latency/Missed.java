package dev.baton.router.latency;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** Which of its limits a request missed. */
public enum Missed {
  NONE,
  TTFT,
  GAP,
  BOTH,
  /** An answer that a worker sent whole came later than a stream at both limits would end. */
  TOTAL,
  /** The cluster refused or failed the request. */
  ERROR;

  @JsonValue
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
