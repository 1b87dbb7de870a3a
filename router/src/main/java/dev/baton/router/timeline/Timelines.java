package dev.baton.router.timeline;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedSet;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** The timelines of the requests in flight, and of the last that have ended. Thread-safe. */
@Component
public final class Timelines {
  /** Each takes about 1 KiB, and at most about 20. */
  public static final int MAX_ENDED = 1024;

  private final SequencedSet<Recording> running = new LinkedHashSet<>();
  private final ArrayDeque<Timeline> ended = new ArrayDeque<>();

  public synchronized void add(Recording recording) {
    running.add(recording);
  }

  public Timeline end(Recording recording) {
    Timeline timeline = recording.end();
    synchronized (this) {
      running.remove(recording);
      ended.addFirst(timeline);
      if (ended.size() > MAX_ENDED) {
        ended.removeLast();
      }
    }
    return timeline;
  }

  /** By the pool's name, which is empty for a request whose model is not yet known. */
  public Map<String, Long> inFlightByPool() {
    List<Recording> open;
    synchronized (this) {
      open = List.copyOf(running);
    }
    return open.stream()
        .collect(groupingBy(each -> requireNonNullElse(each.labels().pool(), ""), counting()));
  }

  /**
   * The latest to arrive come first.
   *
   * @param idStart of a request's id or its answer's
   * @param pool null for all
   */
  public List<Timeline> latest(int limit, String idStart, @Nullable String pool) {
    return select(
        each -> each.hasIdStarting(idStart) && (pool == null || each.mayBeIn(pool)), limit);
  }

  /** By its key or either id. Clients can repeat an id, and then this is the latest with it. */
  public Optional<Timeline> find(String name) {
    return select(each -> each.isNamed(name), 1).stream().findFirst();
  }

  /** A recording's lock is taken only after this one is given up. */
  private List<Timeline> select(Predicate<Labels> wanted, int limit) {
    List<Recording> open;
    List<Timeline> closed;
    synchronized (this) {
      open = List.copyOf(running.reversed());
      closed = List.copyOf(ended);
    }
    return Stream.concat(
            open.stream()
                .filter(each -> wanted.test(each.labels()))
                .limit(limit)
                .map(Recording::snapshot),
            closed.stream().filter(each -> wanted.test(each.labels())))
        .sorted(Comparator.comparing(Timeline::startedAt).reversed())
        .limit(limit)
        .toList();
  }
}
