package dev.baton.protocol;

/**
 * An engine's work, counted so that a sum over nodes has each sequence and each token once.
 *
 * @param batched sequences that it computes now: none that receives KV, or only keeps some
 * @param promptTokens of the prompts that this boot has begun to compute, cached or not
 * @param cachedPromptTokens those of them that its prefix cache had
 * @param preemptions times that a sequence has given up its blocks for another
 */
public record EngineCounts(
    int batched, long promptTokens, long cachedPromptTokens, long preemptions) {
  public static final EngineCounts NONE = new EngineCounts(0, 0, 0, 0);
}
