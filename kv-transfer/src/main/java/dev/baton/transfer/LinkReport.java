package dev.baton.transfer;

import org.jspecify.annotations.Nullable;

/**
 * How a link's bytes really travel.
 *
 * @param transport as UCX names it, such as {@code cma} or {@code cuda_ipc}, or else {@code socket}
 * @param gbPerSecond bytes over the time during which a read was in flight
 * @param bytes read successfully, probes aside
 * @param fallbackReason the cause and the cure, if a faster path was rejected
 */
public record LinkReport(
    TransferPath path,
    String transport,
    double gbPerSecond,
    long bytes,
    @Nullable String fallbackReason) {}
