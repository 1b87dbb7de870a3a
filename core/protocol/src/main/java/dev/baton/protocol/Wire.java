package dev.baton.protocol;

import dev.baton.protocol.role.RoleAnswer;
import dev.baton.protocol.role.RoleOrder;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.json.JsonMapper;

/**
 * The control protocol: JSON over HTTP. A stream is one message a line, and closing it cancels the
 * work behind it. Every route but the two probes needs the {@link ClusterToken}.
 */
public final class Wire {
  /** Part of the {@link Fingerprint}. Raise it when a peer that ignores a change would be wrong. */
  public static final int VERSION = 12;

  /** GET, on any node: a {@link NodeStatus}. */
  public static final String STATUS = "/node/status";

  /** POST a {@link DecodeOrder} to a decode node: a stream of {@link GenerationEvent}. */
  public static final String GENERATE = "/node/generate";

  /** POST an {@link Introduction} to a decode node. Its status tells how the links turn out. */
  public static final String MEET = "/node/meet";

  /** GET, on any node: a stream of {@link CacheEvent}. A reader that falls behind is cut off. */
  public static final String CACHE = "/node/cache";

  /** POST nothing, to any node: its {@link NodeStatus}, now {@link NodeState#DRAINING}. */
  public static final String DRAIN = "/node/drain";

  /** POST nothing, to any node: its {@link NodeStatus}, now {@link NodeState#CORDONED}. */
  public static final String CORDON = "/node/cordon";

  /** POST nothing, to any node: its {@link NodeStatus}. It does not undo a drain. */
  public static final String UNCORDON = "/node/uncordon";

  /**
   * POST an {@link AttemptId} to a decode node. The answer comes on that attempt's stream: {@link
   * GenerationEvent.Yielded} as soon as it is decoding, or {@link Failure#DRAINING} if nothing has
   * been computed for it, unless it ends first. Asking twice, or for an unknown attempt, is
   * harmless.
   */
  public static final String YIELD = "/node/yield";

  /** POST a {@link RoleOrder} to any node: a {@link RoleAnswer}, also if it refuses. */
  public static final String ROLE = "/node/role";

  /** GET, a probe: 503 if the node is {@link NodeState#FAULTY}, else 200. */
  public static final String LIVE = "/live";

  /** GET, a probe: 503 if the node is draining or faulty, else 200. */
  public static final String READY = "/ready";

  /** GET, for Prometheus. Like a probe, it needs no token. */
  public static final String METRICS = "/metrics";

  public static final String STREAM_TYPE = "application/x-ndjson";

  /** Holds an order of two million tokens. */
  public static final int MAX_MESSAGE_BYTES = 16 << 20;

  /** Both ends read and write messages with this mapper. */
  public static final JsonMapper JSON =
      JsonMapper.builder()
          .annotationIntrospector(new RequiredFields())
          .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
          .build();

  private Wire() {}
}
