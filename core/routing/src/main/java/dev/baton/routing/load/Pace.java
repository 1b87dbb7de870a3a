package dev.baton.routing.load;

/**
 * Predicts how long prompts take. Work is counted in tokens at the start of a prompt; later ones
 * cost more, since each attends to all before it.
 *
 * <p>One rate serves the whole cluster. With a rate for each node, one that was slow once would get
 * no more prompts, and so no chance to show otherwise.
 */
public final class Pace {
  /** The position where attention costs as much as the rest, for Llama-3.1-8B's shapes. */
  private static final double ATTENTION_PARITY = 26_000;

  /** A shorter prompt's time is mostly overhead. */
  private static final double MIN_SAMPLE_WORK = 256;

  private static final double DECAY = 0.98;

  // The first guess is a GPU's, and weighs as much as one short prompt.
  private double seconds = 0.005;
  private double work = MIN_SAMPLE_WORK;

  /** Of computing the tokens in [from, to). */
  public static double work(int from, int to) {
    return (to - from) * (1 + ((double) from + to) * (0.5 / ATTENTION_PARITY));
  }

  /** What one unit of work takes. */
  public double seconds() {
    return seconds / work;
  }

  void sample(double doneWork, long nanos) {
    if (doneWork >= MIN_SAMPLE_WORK && nanos > 0) {
      seconds = seconds * DECAY + nanos / 1e9;
      work = work * DECAY + doneWork;
    }
  }
}
