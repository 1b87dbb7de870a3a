package dev.baton.protocol;

import java.util.List;

/**
 * What predicts a request's time on a node. The figures cover the work of every router.
 *
 * @param maxSequences how many may be in its batch, or reserved to join it
 * @param prefillTokensPerSecond over its recent passes with prompts; 0 until it has had one
 * @param decodeStepSeconds over its recent passes that only decoded; 0 until it has had one
 * @param queuedPromptTokens that this node has yet to compute. A prompt that has not begun counts
 *     in full, cached or not.
 * @param shares of the requests that have several sequences here, running or waiting
 */
public record Capacity(
    long blockBytes,
    int maxSequences,
    double prefillTokensPerSecond,
    double decodeStepSeconds,
    long queuedPromptTokens,
    List<Share> shares) {

  /** Of a node on which no request has more than one sequence. */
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
        List.of());
  }
}
