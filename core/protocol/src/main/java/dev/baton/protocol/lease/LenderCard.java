package dev.baton.protocol.lease;

import dev.baton.protocol.Fingerprint;

/**
 * What a decode node must know of a prefill node before it reads from it.
 *
 * @param transfer how to reach its pool, in the transfer layer's own terms
 */
public record LenderCard(String id, Fingerprint fingerprint, String transfer) {}
