package dev.baton.engine;

import dev.baton.engine.backend.AsyncBackend;
import dev.baton.engine.backend.Backend;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Runs an engine's passes. While all sequences only decode, it queues each pass before it waits for
 * the one before, so that the device never waits for the host. Between two steps at most one pass
 * is in flight, and it is the next step's.
 */
final class OverlapScheduler {
  private record Queued(ScheduledBatch batch, AsyncBackend.Flight flight) {}

  private final Backend backend;
  private final @Nullable AsyncBackend async;
  private final Scheduler scheduler;
  private @Nullable Queued queued;

  /** With no {@code async}, no pass is ever left in flight. */
  OverlapScheduler(Backend backend, @Nullable AsyncBackend async, Scheduler scheduler) {
    this.backend = backend;
    this.async = async;
    this.scheduler = scheduler;
  }

  /** Some of its sequences may have ended since it was queued. */
  Optional<ScheduledBatch> inFlight() {
    return Optional.ofNullable(queued).map(Queued::batch);
  }

  /** The batch that can follow this one whatever its picks are, in its order. It may be empty. */
  ScheduledBatch after(ScheduledBatch batch) {
    ScheduledBatch next = new ScheduledBatch();
    if (async != null
        && (queued != null || batch.sequences().stream().allMatch(one -> isPlain(one, batch)))
        && scheduler.tryRepeat(batch.sequences())) {
      for (Sequence sequence : batch.sequences()) {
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
  int[] run(ScheduledBatch batch, ScheduledBatch next) {
    if (async == null || (queued == null && next.isEmpty())) {
      return backend.run(batch.slices());
    }
    AsyncBackend.Flight current = queued == null ? async.start(batch.slices()) : queued.flight();
    queued =
        next.isEmpty() ? null : new Queued(next, async.follow(next.slices(), rows(batch, next)));
    int[] picks = current.finish();
    scheduler.keepBlocksOf(next.sequences());
    return picks;
  }

  /** Whether it decodes on from whatever the back end picks. One that does so once always does. */
  private static boolean isPlain(Sequence sequence, ScheduledBatch batch) {
    return sequence.isDecoding()
        && !sequence.isLent()
        && !sequence.isSuspect()
        && !OutputProcessor.needsLogits(
            sequence.job().generation(), batch.slicesOf(sequence).getFirst().to());
  }

  /** Where each sequence of {@code next} stands in {@code batch}. */
  private static int[] rows(ScheduledBatch batch, ScheduledBatch next) {
    List<Sequence> order = List.copyOf(batch.sequences());
    return IntStream.range(0, order.size())
        .filter(i -> next.sequences().contains(order.get(i)))
        .toArray();
  }
}
