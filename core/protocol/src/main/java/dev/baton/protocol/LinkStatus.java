package dev.baton.protocol;

import org.jspecify.annotations.Nullable;

/**
 * How KV bytes really travel from a prefill node to a decode node.
 *
 * @param path {@code direct} or {@code staged}
 * @param transport such as {@code cuda_ipc}, {@code cma} or {@code socket}
 * @param gbPerSecond the measured rate while bytes were moving
 * @param fallbackReason the cause and the cure, if a faster path was rejected
 */
public record LinkStatus(
    String from,
    String to,
    String path,
    String transport,
    double gbPerSecond,
    long bytes,
    @Nullable String fallbackReason) {}
