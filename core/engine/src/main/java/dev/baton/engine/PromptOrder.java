package dev.baton.engine;

import java.util.Comparator;

/** Which prompt is computed first, of those that run and those that wait. */
final class PromptOrder implements Comparator<Sequence> {
  private long arrivals;

  /** Gives a sequence that has just arrived its rank. */
  void rank(Sequence sequence) {
    sequence.rank(arrivals++);
  }

  @Override
  public int compare(Sequence one, Sequence other) {
    return Long.compare(one.rank(), other.rank());
  }
}
