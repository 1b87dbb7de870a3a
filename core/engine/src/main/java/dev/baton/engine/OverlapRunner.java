package dev.baton.engine;

import dev.baton.engine.backend.AsyncBackend;
import dev.baton.engine.backend.PendingLogits;
import dev.baton.engine.backend.PendingSamples;
import dev.baton.engine.backend.Samples;
import dev.baton.engine.backend.Slice;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Queues each forward pass before it waits for the picks of the one before. While that pass runs,
 * the host records those picks, makes the masks that follow from them, and queues the pass's
 * sampling. So the device never waits for the host.
 *
 * <p>A call returns only when the pass that it leaves in flight is about to end. The engine then
 * reads its mailbox and chooses the next batch, so whatever arrived during the pass is in that one.
 */
final class OverlapRunner implements PassRunner {
  private record Queued(ScheduledBatch batch, SamplingPlan plan, PendingSamples samples) {}

  private final AsyncBackend backend;
  private final Scheduler scheduler;
  private final LogitsProcessor processor;
  private final LaunchTimer timer;
  private final Listener listener;
  private @Nullable Queued queued;

  OverlapRunner(
      AsyncBackend backend,
      Scheduler scheduler,
      LogitsProcessor processor,
      LaunchTimer timer,
      Listener listener) {
    this.backend = backend;
    this.scheduler = scheduler;
    this.processor = processor;
    this.timer = timer;
    this.listener = listener;
  }

  @Override
  public ScheduledBatch inFlight() {
    return queued == null ? ScheduledBatch.NONE : queued.batch();
  }

  @Override
  public void run(ScheduledBatch next) {
    Queued running = queued;
    queued = null;
    List<Slice> slices = next.slices();
    PendingLogits logits;
    if (running == null) {
      timer.startFromIdle();
      scheduler.launched(next);
      listener.began();
      logits = backend.forward(slices);
      timer.launched();
    } else if (next.isEmpty()) {
      finish(running, next);
      return;
    } else {
      logits = backend.follow(slices, next.picksFrom(running.batch()));
      timer.launched();
      finish(running, next);
      listener.began();
    }
    SamplingPlan plan = processor.plan(next, scheduler::isUnderWay);
    queued = new Queued(next, plan, logits.sample(plan.rules()));
    timer.awaitTimeToQueue(Slice.shapeOf(slices), queued.samples());
  }

  private void finish(Queued running, ScheduledBatch next) {
    Samples samples = timer.awaitEnd(running.samples());
    scheduler.launched(next);
    listener.finished(
        running.batch(), OutputProcessor.outcomes(running.batch(), running.plan(), samples));
  }
}
