package dev.baton.protocol;

import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.json.JsonMapper;

/**
 * The control protocol: JSON over HTTP. A stream is one message a line, and closing it cancels the
 * work behind it.
 */
public final class Wire {
  /** Part of the {@link Fingerprint}. Raise it when a peer that ignores a change would be wrong. */
  public static final int VERSION = 3;

  /** GET, on any node: a {@link NodeStatus}. */
  public static final String STATUS = "/node/status";

  /** POST a {@link DecodeOrder} to a decode node: a stream of {@link GenerationEvent}. */
  public static final String GENERATE = "/node/generate";

  /** POST an {@link Introduction} to a decode node. Its status tells how the links turn out. */
  public static final String MEET = "/node/meet";

  public static final String STREAM_TYPE = "application/x-ndjson";

  /** Holds an order of two million tokens. */
  public static final int MAX_MESSAGE_BYTES = 16 << 20;

  /** Both ends read and write messages with this mapper. */
  public static final JsonMapper JSON =
      JsonMapper.builder().disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES).build();

  private Wire() {}
}
