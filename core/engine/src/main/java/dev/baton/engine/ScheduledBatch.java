package dev.baton.engine;

import static java.util.Objects.requireNonNull;

import dev.baton.engine.backend.AsyncBackend;
import dev.baton.engine.backend.Slice;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.SequencedSet;

/** The sequences of one forward pass, in the order of its rows, each with its slices. */
final class ScheduledBatch {
  /** It stays empty. */
  static final ScheduledBatch NONE =
      new ScheduledBatch(Collections.unmodifiableSequencedMap(new LinkedHashMap<>()));

  private final SequencedMap<Sequence, List<Slice>> slices;

  ScheduledBatch() {
    this(new LinkedHashMap<>());
  }

  private ScheduledBatch(SequencedMap<Sequence, List<Slice>> slices) {
    this.slices = slices;
  }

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

  /** For {@link AsyncBackend#follow}. In both batches a sequence has one slice. */
  int[] picksFrom(ScheduledBatch before) {
    Map<Sequence, Integer> picks = HashMap.newHashMap(before.slices.size());
    before.slices.forEach((sequence, own) -> {
      if (own.getFirst().draw() != null) {
        picks.put(sequence, picks.size());
      }
    });
    return slices.keySet().stream()
        .mapToInt(sequence -> picks.getOrDefault(sequence, AsyncBackend.KNOWN))
        .toArray();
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
