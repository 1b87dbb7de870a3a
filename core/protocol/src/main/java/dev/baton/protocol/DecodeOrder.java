package dev.baton.protocol;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/**
 * What a router asks of a decode node. The decode node calls the prefill node itself, once it has
 * reserved blocks.
 *
 * @param decodeId the boot that the router means; any other refuses the order
 * @param prefill null to have the decode node compute the prompt
 */
public record DecodeOrder(String decodeId, Generation generation, @Nullable Peer prefill) {
  public DecodeOrder {
    requireNonNull(decodeId, "decodeId");
    requireNonNull(generation, "generation");
  }
}
