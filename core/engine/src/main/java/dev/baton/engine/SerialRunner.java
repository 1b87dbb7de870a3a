package dev.baton.engine;

import dev.baton.engine.backend.Backend;
import dev.baton.engine.backend.PendingLogits;
import dev.baton.engine.backend.Slice;
import dev.baton.engine.cost.CostLearner;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finishes each pass before the next is chosen: on the CPU, over stages, and with a drafter. */
record SerialRunner(
    Backend backend,
    @Nullable Speculator speculator,
    LogitsProcessor processor,
    CostLearner costs,
    InstantSource clock,
    Listener listener)
    implements PassRunner {

  @Override
  public ScheduledBatch inFlight() {
    return ScheduledBatch.NONE;
  }

  @Override
  public void run(ScheduledBatch batch) {
    Instant began = clock.instant();
    listener.began();
    if (speculator != null) {
      speculator.extend(batch);
    }
    List<Slice> slices = batch.slices();
    PendingLogits logits = backend.forward(slices);
    SamplingPlan plan = processor.plan(batch, _ -> true);
    List<Outcome> outcomes =
        OutputProcessor.outcomes(batch, plan, logits.sample(plan.rules()).await());
    if (speculator != null) {
      speculator.settle(batch, outcomes);
    }
    listener.finished(batch, outcomes);
    costs.record(Slice.shapeOf(slices), began.until(clock.instant()));
  }
}
