package dev.baton.bench.sim;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * What became of one request. Times count from its arrival.
 *
 * @param outputTokens how many were delivered
 * @param timeToFirstToken with no token, the time until the request ended
 * @param longestGap between two tokens
 * @param decodeId of the attempt that made the first token, or else of the last; empty with none
 * @param prefillId of that attempt; null if the decode node computed the prompt
 */
public record Outcome(
    Ending ending,
    int promptTokens,
    int cachedTokens,
    int outputTokens,
    Duration timeToFirstToken,
    Duration longestGap,
    Duration duration,
    int attempts,
    String decodeId,
    @Nullable String prefillId) {}
