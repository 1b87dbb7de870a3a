package dev.baton.router.timeline;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** What an attempt waits for, in the order in which it does. */
public enum Phase {
  /** Room on a node. */
  ROUTER_QUEUE,
  /** Blocks and a place in the batch, on the decode node and then on the prefill node. */
  NODE_QUEUE,
  /** The prompt's computation, up to the first token. */
  PREFILL,
  /** The KV's way to the decode node, up to the commit. */
  TRANSFER,
  DECODE;

  @JsonValue
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
