package dev.baton.protocol;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** The two kinds of node. */
public enum Role {
  PREFILL,
  DECODE;

  @JsonValue
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
