package dev.baton.router.timeline;

import dev.baton.protocol.FinishReason;
import org.jspecify.annotations.Nullable;

/**
 * One choice over all its attempts. Times count from its request's arrival. If it has made no
 * token, both tokens' times are that of its end.
 *
 * @param startedNanos when its prompt first entered a batch
 * @param finish null unless its node has ended it
 */
public record ChoiceSummary(
    long queuedNanos,
    long startedNanos,
    long firstTokenNanos,
    long lastTokenNanos,
    int promptTokens,
    int maxTokens,
    int tokens,
    @Nullable FinishReason finish) {}
