package dev.baton.engine.gpu.sampling;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.engine.backend.Logits;
import dev.baton.engine.backend.SamplingParams;
import dev.baton.engine.gpu.sampling.Rows.Row;
import java.util.Arrays;
import java.util.stream.DoubleStream;

/** Which picks are right, by sorting and in doubles. */
final class Chances {
  /** How far a sampler's floats may move a share of a row's weight. */
  static final double ROUNDING = 2e-6;

  private Chances() {}

  static void assertRight(Rows rows, int[] picks) {
    for (int i = 0; i < picks.length; i++) {
      Row row = rows.all().get(i);
      assertThat(allow(row, picks[i]))
          .as("id %d in row %d for %s", picks[i], i, row.draw())
          .isTrue();
    }
  }

  /** Whether any sampler that is right but for rounding gives this pick. */
  static boolean compel(Row row, int pick) {
    return row.draw().temperature() == 0
        ? allow(row, pick)
        : DoubleStream.of(-ROUNDING, ROUNDING)
            .allMatch(shift -> depth(row, pick, shift) > ROUNDING);
  }

  private static boolean allow(Row row, int pick) {
    return row.draw().temperature() == 0
        ? pick == Logits.likeliest(row.logits())
        : DoubleStream.of(0, -ROUNDING, ROUNDING)
            .anyMatch(shift -> depth(row, pick, shift) > -ROUNDING);
  }

  /** How far the uniform is inside the pick's share, with top-p shifted. */
  private static double depth(Row row, int pick, double shift) {
    SamplingParams draw = row.draw();
    float topP = draw.topP() < 1 ? (float) (draw.topP() + shift) : 1;
    double[] chances =
        Logits.chances(
            row.logits(),
            new SamplingParams(draw.temperature(), draw.topK(), topP, draw.minP(), 0));
    double into = draw.uniform() - Arrays.stream(chances, 0, pick).sum();
    return chances[pick] > 0 ? Math.min(into, chances[pick] - into) : -1;
  }
}
