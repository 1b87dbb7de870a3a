package dev.baton.engine;

import dev.baton.engine.backend.PendingLogits;
import dev.baton.engine.backend.PendingSamples;
import dev.baton.engine.backend.Samples;
import dev.baton.engine.backend.Slice;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** A {@link LateBackend} whose passes take time, one after another. Waiting moves its clock. */
final class TimedBackend extends LateBackend implements InstantSource {
  /** In microseconds. */
  record Span(long queued, long began, long ended) {}

  final List<Span> passes = new ArrayList<>();
  Function<List<Slice>, Duration> passTime;

  /** What queueing a pass takes the host. The device can begin at once. */
  Duration launch = Duration.ZERO;

  long micros;

  TimedBackend(int blocks, Function<List<Slice>, Duration> passTime) {
    super(blocks);
    this.passTime = passTime;
  }

  @Override
  public Instant instant() {
    return Instant.EPOCH.plusNanos(1000 * micros);
  }

  /** How long the device has stood still between its passes. */
  long idleMicros() {
    long busy = passes.stream().mapToLong(pass -> pass.ended - pass.began).sum();
    return passes.getLast().ended - passes.getFirst().began - busy;
  }

  @Override
  public PendingLogits forward(List<Slice> batch) {
    return timed(batch, super.forward(batch));
  }

  @Override
  public PendingLogits follow(List<Slice> batch, int[] picks) {
    return timed(batch, super.follow(batch, picks));
  }

  private PendingLogits timed(List<Slice> batch, PendingLogits logits) {
    long began = passes.isEmpty() ? micros : Math.max(micros, passes.getLast().ended);
    long ended = began + passTime.apply(batch).toNanos() / 1000;
    passes.add(new Span(micros, began, ended));
    micros += launch.toNanos() / 1000;
    return rules -> {
      PendingSamples samples = logits.sample(rules);
      return new PendingSamples() {
        @Override
        public Samples await() {
          micros = Math.max(micros, ended);
          return samples.await();
        }

        @Override
        public boolean isDoneWithin(Duration timeout) {
          micros = Math.clamp(ended, micros, micros + timeout.toNanos() / 1000);
          return micros >= ended;
        }
      };
    };
  }
}
