package dev.baton.engine;

import dev.baton.engine.backend.Slice;
import dev.baton.protocol.cost.PassShape;
import dev.baton.protocol.cost.StepTimes;

/** The time that a step has left within a limit, as its streams are joined by chunks. */
final class StepRoom {
  private final StepTimes times;
  private final double limitMillis;
  private final PassShape streams;
  private int rows;
  private int draws;
  private double attentionMillis;

  StepRoom(StepTimes times, PassShape streams, double limitMillis) {
    this.times = times;
    this.streams = streams;
    this.limitMillis = limitMillis;
    rows = streams.rows();
    draws = streams.draws();
    attentionMillis = times.streamAttentionMillis(streams.streams(), streams.streamTokens());
  }

  /** The best chunk from this position on, which may be none. It leaves time for its draw. */
  int chunk(int position, int most) {
    return times.bestChunk(rows, draws + 1, attentionMillis, position, most, limitMillis);
  }

  void add(Slice chunk) {
    rows += chunk.length();
    draws += chunk.draw() == null ? 0 : 1;
    attentionMillis += times.chunkAttentionMillis(chunk.from(), chunk.to());
  }

  /** About how many of a drafter's guesses still fit, up to so many. Each is like a stream. */
  int guesses(int most) {
    long length = streams.streamTokens() / streams.streams();
    int guesses = most;
    while (guesses > 0
        && attentionMillis
                + times.streamAttentionMillis(guesses, guesses * length)
                + times.rowsMillis(rows + guesses, draws + guesses)
            > limitMillis) {
      guesses /= 2;
    }
    return guesses;
  }
}
