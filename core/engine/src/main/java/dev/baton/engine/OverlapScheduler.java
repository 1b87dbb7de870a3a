package dev.baton.engine;

import static java.util.Objects.requireNonNull;

import dev.baton.engine.backend.AsyncBackend;
import dev.baton.engine.backend.Backend;
import dev.baton.engine.backend.PendingLogits;
import dev.baton.engine.backend.PendingSamples;
import dev.baton.engine.backend.Samples;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Runs an engine's passes. While all sequences only decode, it queues each forward pass before it
 * waits for the picks of the one before. While that pass runs, the host records those picks, makes
 * the masks that follow from them, and queues the pass's sampling. So the device never waits for
 * the host. Between two steps at most one pass is in flight, and it is the next step's.
 */
final class OverlapScheduler {
  private record Queued(ScheduledBatch batch, SamplingPlan plan, PendingSamples samples) {}

  private final Backend backend;
  private final @Nullable AsyncBackend async;
  private final Scheduler scheduler;
  private final LogitsProcessor processor;
  private @Nullable Queued queued;

  /** With no {@code async}, no pass is ever left in flight. */
  OverlapScheduler(
      Backend backend,
      @Nullable AsyncBackend async,
      Scheduler scheduler,
      LogitsProcessor processor) {
    this.backend = backend;
    this.async = async;
    this.scheduler = scheduler;
    this.processor = processor;
  }

  /** Some of its sequences may have ended since it was queued. */
  Optional<ScheduledBatch> inFlight() {
    return Optional.ofNullable(queued).map(Queued::batch);
  }

  /** The batch that can follow this one whatever its picks are, in its order. It may be empty. */
  ScheduledBatch after(ScheduledBatch batch) {
    ScheduledBatch next = new ScheduledBatch();
    if (async != null
        && (queued != null || batch.sequences().stream().allMatch(OverlapScheduler::onlyDecodes))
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
   * Finishes {@code batch}, which must be the one in flight if there is one, and leaves {@code
   * next} in flight.
   *
   * @param recorder takes the batch's outcomes into its sequences
   */
  void run(ScheduledBatch batch, ScheduledBatch next, Consumer<List<Outcome>> recorder) {
    Queued current = queued == null ? sample(batch, backend.forward(batch.slices())) : queued;
    PendingLogits ahead =
        next.isEmpty() ? null : requireNonNull(async).follow(next.slices(), rows(batch, next));
    Samples samples = current.samples().await();
    scheduler.keepBlocksOf(next.sequences());
    recorder.accept(OutputProcessor.outcomes(batch, current.plan(), samples));
    queued = ahead == null ? null : sample(next, ahead);
  }

  private Queued sample(ScheduledBatch batch, PendingLogits logits) {
    SamplingPlan plan = processor.plan(batch, scheduler::isUnderWay);
    return new Queued(batch, plan, logits.sample(plan.rules()));
  }

  /** One that does so once always does. */
  private static boolean onlyDecodes(Sequence sequence) {
    return sequence.isDecoding() && !sequence.isLent() && !sequence.isSuspect();
  }

  /** Where each sequence of {@code next} stands in {@code batch}. */
  private static int[] rows(ScheduledBatch batch, ScheduledBatch next) {
    List<Sequence> order = List.copyOf(batch.sequences());
    return IntStream.range(0, order.size())
        .filter(i -> next.sequences().contains(order.get(i)))
        .toArray();
  }
}
