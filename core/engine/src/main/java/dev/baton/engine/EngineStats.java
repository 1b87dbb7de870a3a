package dev.baton.engine;

import dev.baton.protocol.BlockCounts;
import dev.baton.protocol.Capacity;
import dev.baton.protocol.Drafts;
import dev.baton.protocol.EngineCounts;
import org.jspecify.annotations.Nullable;

/** An engine's state at one moment. The fields mean what they do in a node's status. */
public record EngineStats(
    int running,
    int waiting,
    BlockCounts blocks,
    long promptTokensComputed,
    long tokensGenerated,
    Capacity capacity,
    @Nullable Drafts drafts,
    EngineCounts counts) {}
