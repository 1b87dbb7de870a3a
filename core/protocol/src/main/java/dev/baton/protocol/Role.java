package dev.baton.protocol;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** What routers send a node. Plain replicas are decode nodes with no prefill node. */
public enum Role {
  PREFILL,
  DECODE;

  @JsonValue
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
