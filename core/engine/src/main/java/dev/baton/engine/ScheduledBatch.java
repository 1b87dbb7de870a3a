package dev.baton.engine;

import static java.util.Objects.requireNonNull;

import dev.baton.engine.backend.Slice;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;
import java.util.SequencedSet;

/** The sequences of one forward pass, in the order of its rows, each with its slices. */
final class ScheduledBatch {
  private final SequencedMap<Sequence, List<Slice>> slices = new LinkedHashMap<>();

  /** Adds the sequence, or replaces its slices in place. They must be consecutive. */
  void put(Sequence sequence, List<Slice> own) {
    slices.put(sequence, own);
  }

  boolean isEmpty() {
    return slices.isEmpty();
  }

  SequencedSet<Sequence> sequences() {
    return Collections.unmodifiableSequencedSet(slices.sequencedKeySet());
  }

  /** What the back end is given. */
  List<Slice> slices() {
    return slices.values().stream().flatMap(List::stream).toList();
  }

  List<Slice> slicesOf(Sequence sequence) {
    return requireNonNull(slices.get(sequence));
  }

  /** The positions that the pass computes. */
  int rows() {
    return slices.keySet().stream().mapToInt(this::rowsOf).sum();
  }

  int rowsOf(Sequence sequence) {
    List<Slice> own = slicesOf(sequence);
    return own.getLast().to() - own.getFirst().from();
  }
}
