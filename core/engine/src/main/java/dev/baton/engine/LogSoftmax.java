package dev.baton.engine;

import dev.baton.protocol.Logprobs;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;

/** Turns a row of logits into the log-probabilities that a request asked for. */
final class LogSoftmax {
  private LogSoftmax() {}

  static Logprobs of(float[] logits, int chosen, int alternatives) {
    double normalizer = logSumExp(logits);
    Comparator<Integer> leastLikelyFirst =
        Comparator.<Integer>comparingDouble(id -> logits[id])
            .thenComparing(Comparator.reverseOrder());
    PriorityQueue<Integer> kept = new PriorityQueue<>(leastLikelyFirst);
    for (int id = 0; id < logits.length && alternatives > 0; id++) {
      if (kept.size() < alternatives) {
        kept.add(id);
      } else if (logits[id] > logits[kept.element()]) {
        kept.remove();
        kept.add(id);
      }
    }
    List<Logprobs.Alternative> top = new ArrayList<>();
    while (!kept.isEmpty()) {
      int id = kept.remove();
      top.addFirst(new Logprobs.Alternative(id, (float) (logits[id] - normalizer)));
    }
    return new Logprobs((float) (logits[chosen] - normalizer), List.copyOf(top));
  }

  /** With StrictMath, so that every node gives the same bits. */
  private static double logSumExp(float[] logits) {
    float greatest = Float.NEGATIVE_INFINITY;
    for (float logit : logits) {
      greatest = Math.max(greatest, logit);
    }
    double sum = 0;
    for (float logit : logits) {
      sum += StrictMath.exp((double) logit - greatest);
    }
    return greatest + StrictMath.log(sum);
  }
}
