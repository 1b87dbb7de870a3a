package dev.baton.engine;

import java.time.Duration;

/**
 * The bounds that an engine schedules within.
 *
 * @param maxBatchTokens longer prompts are computed in chunks
 * @param maxSequences how many may be in the batch, or reserved to join it
 * @param maxModelLength a prompt and its answer together; one such sequence must fit in the pool
 * @param maxJobs running and waiting together; more are refused as busy
 * @param maxWaitingTokens in all the prompts that wait, and words in their grammars; more are
 *     refused as busy. The grammars of those under way may have as many words again.
 * @param maxWait a job that has not begun by then is refused as busy
 */
public record EngineLimits(
    int vocabSize,
    int maxBatchTokens,
    int maxSequences,
    int maxModelLength,
    int maxJobs,
    long maxWaitingTokens,
    Duration maxWait) {}
