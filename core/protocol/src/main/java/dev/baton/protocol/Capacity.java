package dev.baton.protocol;

import dev.baton.protocol.cost.StepTimes;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What predicts a request's time on a node. The figures cover the work of every router.
 *
 * @param blockBytes of one block in every cache group
 * @param maxSequences how many may be in its batch, or reserved to join it
 * @param prefillTokensPerSecond over its recent passes with prompts; 0 until it has had one
 * @param decodeStepSeconds over its recent passes that only decoded; 0 until it has had one
 * @param queuedPromptTokens that this node has yet to compute. A prompt that has not begun counts
 *     in full, cached or not.
 * @param shares of the requests that have several sequences here, running or waiting
 * @param pools one for each cache group; empty from a worker that tells of no groups
 * @param maxBatchTokens the most rows in a pass; 0 from a worker that does not tell
 * @param stepTimes as the node has learned them; null from a worker that does not tell
 */
public record Capacity(
    long blockBytes,
    int maxSequences,
    double prefillTokensPerSecond,
    double decodeStepSeconds,
    long queuedPromptTokens,
    List<Share> shares,
    List<PoolStatus> pools,
    int maxBatchTokens,
    @Nullable StepTimes stepTimes,
    Traffic traffic) {
  /** Far more than any model has. A router does work for each, with every request. */
  private static final int MAX_POOLS = 64;

  public Capacity {
    if (pools.size() > MAX_POOLS) {
      throw new IllegalArgumentException("a node has at most " + MAX_POOLS + " pools");
    }
  }

  /** Of a node that tells of no groups, and on which no request has more than one sequence. */
  public Capacity(
      long blockBytes,
      int maxSequences,
      double prefillTokensPerSecond,
      double decodeStepSeconds,
      long queuedPromptTokens) {
    this(
        blockBytes,
        maxSequences,
        prefillTokensPerSecond,
        decodeStepSeconds,
        queuedPromptTokens,
        List.of(),
        List.of(),
        0,
        null,
        Traffic.NONE);
  }
}
