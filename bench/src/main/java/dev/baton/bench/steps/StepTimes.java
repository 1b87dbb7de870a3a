package dev.baton.bench.steps;

import dev.baton.bench.sim.Costs;
import dev.baton.engine.backend.Slice;
import java.time.Duration;
import java.util.List;

/**
 * Predicts a pass as the time of its tokens through the weights, plus each sequence's attention.
 *
 * @param decodePass by the number of sequences, each of which draws a token; without attention
 * @param promptPass by the number of tokens, of which none draws; without attention
 * @param decodeAttention of one decoding sequence, by its length
 * @param promptAttention of one token in a chunk, by the position of the chunk's middle
 */
public record StepTimes(
    Curve decodePass, Curve promptPass, Curve decodeAttention, Curve promptAttention) {
  public Duration pass(List<Slice> batch) {
    int tokens = 0;
    int draws = 0;
    double millis = 0;
    for (Slice slice : batch) {
      tokens += slice.length();
      draws += slice.draw() == null ? 0 : 1;
      millis += attention(slice);
    }
    millis += tokens == draws ? decodePass.millis(tokens) : promptPass.millis(tokens) + head(draws);
    return Duration.ofNanos(Math.round(millis * 1e6));
  }

  /** These times with every link at one rate, in GB/s. */
  public Costs withLinks(double rate) {
    return new Costs() {
      @Override
      public Duration pass(List<Slice> batch) {
        return StepTimes.this.pass(batch);
      }

      @Override
      public double gbPerSecond(int prefillIndex, int decodeIndex) {
        return rate;
      }
    };
  }

  /** However few its queries, a slice reads all of its sequence's KV. */
  private double attention(Slice slice) {
    double middle = ((double) slice.from() + slice.to()) / 2;
    return Math.max(
        slice.length() * promptAttention.millis(middle), decodeAttention.millis(slice.to()));
  }

  /** What logits and sampling add to a pass. */
  private double head(int draws) {
    return draws == 0 ? 0 : Math.max(0, decodePass.millis(draws) - promptPass.millis(draws));
  }
}
