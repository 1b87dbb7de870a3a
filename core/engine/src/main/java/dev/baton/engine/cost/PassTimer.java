package dev.baton.engine.cost;

import dev.baton.engine.backend.Backend;
import dev.baton.engine.backend.PendingSamples;
import dev.baton.engine.backend.Slice;
import java.util.List;
import java.util.function.LongSupplier;

/** Runs a pass and tells its milliseconds. */
record PassTimer(Backend backend, LongSupplier nanos) {
  /** In a longer pass, the host's work before and after it is under 1%. */
  private static final double LONG_MILLIS = 30;

  /** On an idle device. Noise can only add to this. */
  double alone(List<Slice> pass) {
    long start = nanos.getAsLong();
    backend.run(pass);
    return millisSince(start);
  }

  /** As a busy engine has it: from the end of one pass to that of the next, with a third queued. */
  double overlapped(List<Slice> pass) {
    double alone = alone(pass);
    if (backend.async().isEmpty() || alone > LONG_MILLIS) {
      return alone;
    }
    PendingSamples first = queue(pass);
    PendingSamples second = queue(pass);
    first.await();
    long start = nanos.getAsLong();
    PendingSamples third = queue(pass);
    second.await();
    double millis = millisSince(start);
    third.await();
    return millis;
  }

  private PendingSamples queue(List<Slice> pass) {
    return backend.forward(pass).sample(List.of());
  }

  private double millisSince(long start) {
    return (nanos.getAsLong() - start) / 1e6;
  }
}
