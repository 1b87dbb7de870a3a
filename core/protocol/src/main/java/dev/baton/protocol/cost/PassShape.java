package dev.baton.protocol.cost;

import java.util.List;

/**
 * What decides the time of a forward pass.
 *
 * @param streams rows that each draw a token: one for a decoding sequence, and one for each guess
 * @param streamTokens the lengths of those rows' sequences, added up
 */
public record PassShape(int streams, long streamTokens, List<Chunk> chunks) {
  /** Positions [from, to) of a prompt. The last chunk of a prompt usually draws a token. */
  public record Chunk(int from, int to, boolean draws) {
    public int rows() {
      return to - from;
    }
  }

  public int rows() {
    int rows = streams;
    for (Chunk chunk : chunks) {
      rows += chunk.rows();
    }
    return rows;
  }

  public int draws() {
    int draws = streams;
    for (Chunk chunk : chunks) {
      draws += chunk.draws() ? 1 : 0;
    }
    return draws;
  }
}
