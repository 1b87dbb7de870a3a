package dev.baton.router.timeline;

import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.SequencedSet;
import java.util.function.Predicate;
import java.util.stream.Stream;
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

  public synchronized int inFlight() {
    return running.size();
  }

  /** The latest to arrive come first. */
  public List<Timeline> latest(int limit) {
    return select(_ -> true, limit);
  }

  /** Clients can repeat an id, and then this is the latest with it. */
  public Optional<Timeline> find(String id) {
    return select(id::equals, 1).stream().findFirst();
  }

  private List<Timeline> select(Predicate<String> id, int limit) {
    List<Recording> open;
    List<Timeline> closed;
    synchronized (this) {
      open = running.reversed().stream().filter(each -> id.test(each.id())).limit(limit).toList();
      closed = ended.stream().filter(each -> id.test(each.id())).toList();
    }
    return Stream.concat(open.stream().map(Recording::snapshot), closed.stream())
        .sorted(Comparator.comparing(Timeline::startedAt).reversed())
        .limit(limit)
        .toList();
  }
}
