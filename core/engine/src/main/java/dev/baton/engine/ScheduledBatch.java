package dev.baton.engine;

import static java.util.Objects.requireNonNull;

import dev.baton.engine.backend.AsyncBackend;
import dev.baton.engine.backend.Slice;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.SequencedSet;
import org.jspecify.annotations.Nullable;

/** The sequences of one forward pass, in the order of its rows, each with its slices. */
final class ScheduledBatch {
  /** It stays empty. */
  static final ScheduledBatch NONE =
      new ScheduledBatch(Collections.unmodifiableSequencedMap(new LinkedHashMap<>()));

  private final SequencedMap<Sequence, List<Slice>> slices;

  private @Nullable StepRoom room;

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

  /** Its chunks were sized to keep a gap limit, which guesses must then keep too. */
  void limitTo(StepRoom room) {
    this.room = room;
  }

  /** How many guesses there is time for, up to so many. */
  int guessesInTime(int most) {
    return room == null ? most : room.guesses(most);
  }

  boolean isEmpty() {
    return slices.isEmpty();
  }

  SequencedSet<Sequence> sequences() {
    return Collections.unmodifiableSequencedSet(slices.sequencedKeySet());
  }

  /** What the back end is given. */
  List<Slice> slices() {
    List<Slice> all = new ArrayList<>(slices.size());
    for (List<Slice> own : slices.values()) {
      own.forEach(all::add);
    }
    return all;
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
    int rows = 0;
    for (List<Slice> own : slices.values()) {
      rows += rows(own);
    }
    return rows;
  }

  int rowsOf(Sequence sequence) {
    return rows(slicesOf(sequence));
  }

  private static int rows(List<Slice> own) {
    return own.getLast().to() - own.getFirst().from();
  }
}
