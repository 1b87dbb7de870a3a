package dev.baton.bench.drain;

import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** When each token of one streamed answer came. Thread-safe. */
final class Arrivals implements AutoCloseable {
  private final List<Long> nanos = new ArrayList<>();
  private final Stream<String> lines;
  private String last = "";
  private boolean ended;

  Arrivals(Stream<String> lines) {
    this.lines = lines;
  }

  /** Returns when the stream ends or is closed. */
  void read() {
    try {
      lines
          .filter(line -> !line.isEmpty() && !line.startsWith(":"))
          .forEach(line -> add(line, System.nanoTime()));
    } catch (UncheckedIOException e) {
      add(e.toString(), System.nanoTime());
    }
    synchronized (this) {
      ended = true;
    }
  }

  synchronized void add(String line, long now) {
    last = line;
    nanos.add(now);
  }

  /** Throws if the answer has ended, since it was to outlast the measurement. */
  synchronized long countSince(long from) {
    if (ended) {
      throw new IllegalStateException("an answer has ended too soon to be measured, with " + last);
    }
    return nanos.stream().filter(time -> time - from >= 0).count();
  }

  /** In milliseconds, of the gaps between two tokens that end in [from, to). */
  synchronized double longestGap(long from, long to) {
    return IntStream.range(1, nanos.size())
        .filter(i -> nanos.get(i) - from >= 0 && nanos.get(i) - to < 0)
        .mapToDouble(i -> (nanos.get(i) - nanos.get(i - 1)) / 1e6)
        .max()
        .orElse(0);
  }

  @Override
  public void close() {
    lines.close();
  }
}
