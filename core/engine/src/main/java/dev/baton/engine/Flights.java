package dev.baton.engine;

import dev.baton.engine.backend.Backend;
import dev.baton.engine.backend.Lookahead;
import dev.baton.engine.backend.Slice;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Runs an engine's passes. While all sequences only decode, it queues each pass before it waits for
 * the one before, so that the device never waits for the host. Between two steps at most one pass
 * is in flight, and it is the next step's.
 */
final class Flights {
  private record Queued(SequencedMap<Sequence, List<Slice>> batch, Lookahead.Flight flight) {}

  private final Backend backend;
  private final @Nullable Lookahead lookahead;
  private final Scheduler scheduler;
  private @Nullable Queued queued;

  /** With no {@code lookahead}, no pass is ever left in flight. */
  Flights(Backend backend, @Nullable Lookahead lookahead, Scheduler scheduler) {
    this.backend = backend;
    this.lookahead = lookahead;
    this.scheduler = scheduler;
  }

  /** Some of its sequences may have ended since it was queued. */
  Optional<SequencedMap<Sequence, List<Slice>>> inFlight() {
    return Optional.ofNullable(queued).map(Queued::batch);
  }

  /** The batch that can follow this one whatever its picks are, in its order. It may be empty. */
  SequencedMap<Sequence, List<Slice>> after(SequencedMap<Sequence, List<Slice>> batch) {
    SequencedMap<Sequence, List<Slice>> next = new LinkedHashMap<>();
    if (lookahead != null
        && (queued != null || batch.entrySet().stream().allMatch(Flights::isPlain))
        && scheduler.tryRepeat(batch.keySet())) {
      for (Sequence sequence : batch.keySet()) {
        if (scheduler.isUnderWay(sequence) && !sequence.endsWithNextToken()) {
          next.put(sequence, List.of(sequence.sliceAfterNext()));
        }
      }
    }
    return next;
  }

  /**
   * Returns the picks of {@code batch}, which must be the one in flight if there is one, and leaves
   * {@code next} in flight.
   */
  int[] run(SequencedMap<Sequence, List<Slice>> batch, SequencedMap<Sequence, List<Slice>> next) {
    if (lookahead == null || (queued == null && next.isEmpty())) {
      return backend.run(slices(batch));
    }
    Lookahead.Flight current = queued == null ? lookahead.start(slices(batch)) : queued.flight();
    queued =
        next.isEmpty() ? null : new Queued(next, lookahead.follow(slices(next), rows(batch, next)));
    int[] picks = current.finish();
    scheduler.keepBlocksOf(next.keySet());
    return picks;
  }

  /** Whether it decodes on from whatever the back end picks. One that does so once always does. */
  private static boolean isPlain(Map.Entry<Sequence, List<Slice>> entry) {
    Sequence sequence = entry.getKey();
    return sequence.isDecoding()
        && !sequence.isLent()
        && !sequence.isSuspect()
        && !Readout.needsLogits(sequence.job().generation(), entry.getValue().getFirst().to());
  }

  /** Where each sequence of {@code next} stands in {@code batch}. */
  private static int[] rows(
      SequencedMap<Sequence, List<Slice>> batch, SequencedMap<Sequence, List<Slice>> next) {
    List<Sequence> order = List.copyOf(batch.keySet());
    return IntStream.range(0, order.size()).filter(i -> next.containsKey(order.get(i))).toArray();
  }

  private static List<Slice> slices(SequencedMap<Sequence, List<Slice>> batch) {
    return batch.values().stream().flatMap(List::stream).toList();
  }
}
