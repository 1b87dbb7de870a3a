package dev.baton.protocol.cost;

import java.time.Duration;

/**
 * Predicts a pass as the time of its rows through the weights, plus each sequence's attention. With
 * experts, the two curves of rows hold the experts that so many streams or prompt tokens touch.
 *
 * <p>Times are in milliseconds. {@code streamTokens} is the streams' lengths, added up.
 *
 * @param decodePass by the number of sequences, each of which draws a token; without attention
 * @param promptPass by the number of tokens, of which none draws; without attention
 * @param decodeAttention of one decoding sequence, by its length
 * @param promptAttention of one token in a chunk, by the position of the chunk's middle
 * @param chunkOverhead what a short chunk's attention adds to that
 */
public record StepTimes(
    Curve decodePass,
    Curve promptPass,
    Curve decodeAttention,
    Curve promptAttention,
    ChunkOverhead chunkOverhead) {
  /** Rates that differ by less than this share differ by rounding. */
  private static final double SAME_RATE = 1e-6;

  /** Of a device on which a token's attention costs the same in any chunk. */
  public StepTimes(
      Curve decodePass, Curve promptPass, Curve decodeAttention, Curve promptAttention) {
    this(decodePass, promptPass, decodeAttention, promptAttention, ChunkOverhead.NONE);
  }

  public Duration pass(PassShape shape) {
    return Duration.ofNanos(Math.round(millis(shape) * 1e6));
  }

  public double millis(PassShape shape) {
    double millis =
        rowsMillis(shape.rows(), shape.draws())
            + streamAttentionMillis(shape.streams(), shape.streamTokens());
    for (PassShape.Chunk chunk : shape.chunks()) {
      millis += chunkAttentionMillis(chunk.from(), chunk.to());
    }
    return millis;
  }

  /** One short stream's step on an idle node. */
  public double idleStepMillis() {
    return decodePass.millis(1);
  }

  /** A step that only decodes. */
  public double stepMillis(int streams, long streamTokens) {
    return stepMillis(streams, streamTokens, 0, 0);
  }

  /** A step that also computes {@code chunk} tokens of a prompt, from {@code position} on. */
  public double stepMillis(int streams, long streamTokens, int chunk, int position) {
    return rowsMillis(streams + chunk, streams)
        + streamAttentionMillis(streams, streamTokens)
        + chunkAttentionMillis(position, position + chunk);
  }

  /** Positions [from, to) of a prompt and its first token, on an idle node. */
  public double promptMillis(int from, int to) {
    if (from >= to) {
      return 0;
    }
    int chunk = (int) Math.min(to - from, promptPass.points().getLast().tokens());
    return rowsMillis(chunk, 1) * (to - from) / chunk + chunkAttentionMillis(from, to);
  }

  /**
   * The chunk of at most {@code most} tokens that keeps a step within {@code limitMillis}, or 0 if
   * none does. It is the largest, or one near that with cheaper rows.
   */
  public int bestChunk(int streams, long streamTokens, int position, int most, double limitMillis) {
    double spent = streamAttentionMillis(streams, streamTokens);
    return bestChunk(streams, streams, spent, position, most, limitMillis);
  }

  /**
   * The same, as an addition to a pass that has so many rows, draws and time in attention. A device
   * computes rows in tiles, so the end of the last whole tile may beat the largest chunk that fits.
   */
  public int bestChunk(
      int rows, int draws, double attentionMillis, int position, int most, double limitMillis) {
    double head = headMillis(draws);
    double fixed = attentionMillis + head;
    int fits = 0;
    for (int over = most + 1, tried = most; tried > fits; tried = (fits + over) >>> 1) {
      if (fixed + chunkMillis(rows, position, tried) <= limitMillis) {
        fits = tried;
      } else {
        over = tried;
      }
    }
    if (fits == most || fits == 0) {
      return fits;
    }
    int best = fits;
    double bestRate = (rows + fits) / (head + promptPass.millis(rows + fits));
    // Some sizes are slower than larger ones, so a point above may fit too.
    for (int point = promptPass.lastPointBefore(rows + 3 * fits); point >= 0; point--) {
      Curve.Point size = promptPass.points().get(point);
      int chunk = (int) size.tokens() - rows;
      if (2 * chunk < fits) {
        break;
      }
      double rate = size.tokens() / (head + size.millis());
      if (rate > bestRate * (1 + SAME_RATE)
          && chunk <= most
          && fixed + chunkMillis(rows, position, chunk) <= limitMillis) {
        best = chunk;
        bestRate = rate;
      }
    }
    return best;
  }

  /** A pass without its attention. */
  public double rowsMillis(int rows, int draws) {
    if (rows == draws) {
      return rows == 0 ? 0 : decodePass.millis(rows);
    }
    return promptPass.millis(rows) + headMillis(draws);
  }

  public double streamAttentionMillis(int streams, long streamTokens) {
    return streams == 0 ? 0 : streams * decodeAttention.millis((double) streamTokens / streams);
  }

  /** However few its queries, a chunk reads all of its sequence's KV. */
  public double chunkAttentionMillis(int from, int to) {
    double middle = ((double) from + to) / 2;
    double own =
        (to - from) * promptAttention.millis(middle) + chunkOverhead.millis(to - from, from);
    return from == to ? 0 : Math.max(own, decodeAttention.millis(to));
  }

  /** What logits and sampling add to a pass. It is never less than for one draw. */
  public double headMillis(int draws) {
    double one = Math.max(0, decodePass.millis(1) - promptPass.millis(1));
    return draws == 0 ? 0 : Math.max(one, decodePass.millis(draws) - promptPass.millis(draws));
  }

  private double chunkMillis(int rows, int position, int chunk) {
    return promptPass.millis(rows + chunk) + chunkAttentionMillis(position, position + chunk);
  }
}
