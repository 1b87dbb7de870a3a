package dev.baton.router.history;

import java.util.Arrays;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;
import org.jspecify.annotations.Nullable;

/** The latest values of one latency, in a ring. Thread-safe, and a writer never waits. */
public final class Latencies {
  /** They are sorted every second. Beyond so many in a window, its latest stand for it. */
  static final int MAX_KEPT = 1 << 15;

  /** A slot has microseconds below, and above the lap that wrote it, from 1. */
  private static final int VALUE_BITS = 40;

  private static final long MAX_VALUE = (1L << VALUE_BITS) - 1;

  private final AtomicLongArray ring = new AtomicLongArray(MAX_KEPT);
  private final AtomicLong count = new AtomicLong();

  /** By nearest rank, so each is a value that was seen. */
  public record Quantiles(double medianMs, double p95Ms) {}

  public void add(long nanos) {
    long index = count.getAndIncrement();
    long micros = Math.clamp(TimeUnit.NANOSECONDS.toMicros(nanos), 0, MAX_VALUE);
    ring.setRelease(slot(index), lap(index) | micros);
  }

  long count() {
    return count.get();
  }

  /** Of the values since {@link #count} was {@code from}; null if there are none. */
  @Nullable Quantiles since(long from) {
    long end = count.get();
    long[] values = new long[(int) Math.min(MAX_KEPT, end - from)];
    int found = 0;
    for (long index = end - values.length; index < end; index++) {
      long entry = ring.getAcquire(slot(index));
      // Otherwise its writer is still on the way, or a later one has passed.
      if ((entry & ~MAX_VALUE) == lap(index)) {
        values[found++] = entry & MAX_VALUE;
      }
    }
    Arrays.sort(values, 0, found);
    return found == 0
        ? null
        : new Quantiles(values[rank(50, found)] / 1e3, values[rank(95, found)] / 1e3);
  }

  private static int rank(int percent, int size) {
    return Math.ceilDiv(percent * size, 100) - 1;
  }

  private static int slot(long index) {
    return (int) (index % MAX_KEPT);
  }

  private static long lap(long index) {
    return (index / MAX_KEPT + 1) << VALUE_BITS;
  }
}
