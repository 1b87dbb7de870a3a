package dev.baton.protocol;

import java.util.List;

/**
 * What a serving node says of itself.
 *
 * @param id new at each boot
 * @param maxModelLength the most tokens that a prompt and its answer may have together
 * @param running requests that hold blocks
 * @param waiting requests that wait for blocks or for a place in the batch
 * @param promptTokensComputed tokens that this boot has computed other than by decoding them
 * @param links those that end at this node
 */
public record NodeStatus(
    String id,
    Role role,
    long pid,
    String device,
    Fingerprint fingerprint,
    int maxModelLength,
    int running,
    int waiting,
    BlockCounts blocks,
    long promptTokensComputed,
    long tokensGenerated,
    TransferState transfer,
    List<LinkStatus> links) {}
