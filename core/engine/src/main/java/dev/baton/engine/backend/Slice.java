package dev.baton.engine.backend;

import org.jspecify.annotations.Nullable;

/**
 * One sequence's part in a forward pass: compute positions [from, to), given the KV of [0, from).
 * The arrays stay the caller's, and may be longer than needed.
 *
 * @param tokens the sequence from its start
 * @param blocks position {@code p} lives in {@code blocks[p / blockSize]}
 * @param draw how to pick the token at position {@code to}; null while the prompt goes on
 */
public record Slice(int[] tokens, int from, int to, int[] blocks, @Nullable Draw draw) {
  public int length() {
    return to - from;
  }
}
