package dev.baton.protocol;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/**
 * What a router asks of a decode node. The decode node calls the prefill node itself, once it has
 * reserved blocks.
 *
 * @param decodeId the boot that the router means; any other refuses the order
 * @param prefill null to have the decode node compute the prompt
 * @param suspect an earlier attempt was in a pass that failed, so this one gets passes of its own
 * @param yielded the attempt whose parked KV this one goes on from. {@code prefill} is then the
 *     node that yielded it, or null if that is the decode node itself, which takes it back even
 *     while it drains.
 */
public record DecodeOrder(
    String decodeId,
    Generation generation,
    @Nullable Peer prefill,
    boolean suspect,
    @Nullable AttemptId yielded,
    Origin origin) {
  public DecodeOrder {
    requireNonNull(decodeId, "decodeId");
    requireNonNull(generation, "generation");
  }

  /** For a request of one choice. */
  public DecodeOrder(
      String decodeId,
      Generation generation,
      @Nullable Peer prefill,
      boolean suspect,
      @Nullable AttemptId yielded) {
    this(decodeId, generation, prefill, suspect, yielded, Origin.of(generation, 0));
  }

  /** For an attempt that is no suspect and follows no yield. */
  public DecodeOrder(String decodeId, Generation generation, @Nullable Peer prefill) {
    this(decodeId, generation, prefill, false, null);
  }
}
