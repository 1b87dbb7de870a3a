package dev.baton.engine.cpu;

import dev.baton.protocol.Logprobs;
import java.util.Arrays;
import java.util.List;

/** Turns a row of logits into the log-probabilities that a request asked for. */
final class LogSoftmax {
  /** Weights are summed as floats only within a run, so that light ones are not lost. */
  private static final int RUN = 1024;

  private LogSoftmax() {}

  /**
   * @param logits {@code size} floats, padded to whole vectors; this overwrites the padding
   * @param spare room for as many
   */
  static Logprobs of(long logits, int size, int chosen, int alternatives, long spare) {
    int padded = Lanes.padded(size);
    Raw.fill(logits, size, padded, Float.NEGATIVE_INFINITY);
    float greatest = RowMath.max(logits, padded);
    double sum = 0;
    for (int from = 0; from < padded; from += RUN) {
      int length = Math.min(RUN, padded - from);
      RowMath.exp(logits + 4L * from, greatest, 1, spare, length);
      sum += RowMath.sum(spare, length, spare);
    }
    double normalizer = greatest + StrictMath.log(sum);
    List<Logprobs.Alternative> top =
        Arrays.stream(likeliest(logits, size, Math.min(alternatives, size)))
            .mapToObj(
                id -> new Logprobs.Alternative(id, (float) (Raw.get(logits, id) - normalizer)))
            .toList();
    float own = Raw.get(logits, chosen);
    return new Logprobs((float) (own - normalizer), top, 1 + countAbove(logits, size, own));
  }

  private static int countAbove(long logits, int size, float bar) {
    int count = 0;
    for (int id = 0; id < size; id++) {
      count += Raw.get(logits, id) > bar ? 1 : 0;
    }
    return count;
  }

  /** The likeliest first, and ties in id order. */
  private static int[] likeliest(long logits, int size, int count) {
    int[] ids = new int[count];
    float least = 0;
    for (int id = 0; id < size && count > 0; id++) {
      float logit = Raw.get(logits, id);
      if (id < count || logit > least) {
        int place = Math.min(id, count - 1);
        for (; place > 0 && logit > Raw.get(logits, ids[place - 1]); place--) {
          ids[place] = ids[place - 1];
        }
        ids[place] = id;
        least = Raw.get(logits, ids[count - 1]);
      }
    }
    return ids;
  }
}
