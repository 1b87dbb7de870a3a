package dev.baton.routing.admission;

import dev.baton.protocol.Origin;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * Choices in the order in which they get room, which is that of their {@link RequestQueue}s. Only
 * requests that have not begun count towards its bounds. The others were admitted once, which
 * bounds them.
 */
public final class WaitingLine<T> {
  /** In the prompts of all new requests that wait, which take 64 MiB as token ids. */
  public static final long MAX_TOKENS = 16 << 20;

  /**
   * One choice's place.
   *
   * @param resumed whether it belongs to an answer that has begun
   * @param interrupted whether it has lost its node
   * @param arrival unique, and lower for an earlier choice
   */
  public record Place(
      Origin origin, boolean resumed, boolean interrupted, long arrival, int tokens) {}

  private final int maxChoices;

  /** Those with a choice that waits or runs. */
  private final Map<Origin, RequestQueue<T>> requests = new HashMap<>();

  /** Those with a choice that waits. A request's rank changes only while it is taken out. */
  private final NavigableSet<RequestQueue<T>> line = new TreeSet<>(RequestQueue.ORDER);

  private int size;
  private int newChoices;
  private long newTokens;
  private long lastArrival;
  private long grants;

  public WaitingLine(int maxChoices) {
    this.maxChoices = maxChoices;
  }

  public void add(Place place, T choice) {
    lastArrival = Math.max(lastArrival, place.arrival());
    requests.computeIfAbsent(place.origin(), _ -> new RequestQueue<>(place));
    change(place.origin(), request -> request.add(place, choice));
  }

  public void remove(Place place) {
    change(place.origin(), request -> request.remove(place));
  }

  /** The choice has nodes, whether or not it was in the line. Its request goes to the back. */
  public void started(Place place) {
    requests.computeIfAbsent(place.origin(), _ -> new RequestQueue<>(place));
    change(
        place.origin(),
        request -> {
          request.remove(place);
          request.running++;
          request.turn = lastArrival;
          request.grant = ++grants;
        });
  }

  /** One of the request's attempts is over, which {@code served} it if it made tokens. */
  public void ended(Origin origin, boolean served, long nowNanos) {
    change(
        origin,
        request -> {
          request.running--;
          if (served) {
            request.lastServedNanos = OptionalLong.of(nowNanos);
          }
        });
  }

  /** When the request last had a choice running. Empty if it has not begun. */
  public OptionalLong lastServedNanos(Origin origin, long nowNanos) {
    RequestQueue<T> request = requests.get(origin);
    if (request == null) {
      return OptionalLong.empty();
    }
    return request.running > 0 ? OptionalLong.of(nowNanos) : request.lastServedNanos;
  }

  /** The first choice that passes the test. */
  public Optional<T> first(Predicate<T> test) {
    return firstAmong(line, test);
  }

  /**
   * The next that passes the test. If this place has left the line, ranks may have changed, and the
   * search starts again at the front.
   */
  public Optional<T> after(Place place, Predicate<T> test) {
    RequestQueue<T> request = requests.get(place.origin());
    if (request == null || !request.waiting.containsKey(place)) {
      return first(test);
    }
    for (T choice : request.waiting.tailMap(place, false).values()) {
      if (test.test(choice)) {
        return Optional.of(choice);
      }
    }
    return firstAmong(line.tailSet(request, false), test);
  }

  private Optional<T> firstAmong(NavigableSet<RequestQueue<T>> part, Predicate<T> test) {
    for (RequestQueue<T> request : part) {
      for (T choice : request.waiting.values()) {
        if (test.test(choice)) {
          return Optional.of(choice);
        }
      }
    }
    return Optional.empty();
  }

  public boolean isOverfull() {
    return newChoices > maxChoices || newTokens > MAX_TOKENS;
  }

  /** If the line is over a bound, a choice of the least urgent, largest and latest new request. */
  public Optional<T> excess() {
    if (!isOverfull()) {
      return Optional.empty();
    }
    return line.descendingSet().stream()
        .filter(request -> request.newChoices() > 0)
        .max(
            Comparator.<RequestQueue<T>>comparingInt(request -> request.priority)
                .thenComparingInt(RequestQueue::newChoices))
        .map(request -> request.waiting.lastEntry().getValue());
  }

  public List<T> all() {
    return line.stream().flatMap(request -> request.waiting.values().stream()).toList();
  }

  public int size() {
    return size;
  }

  private void change(Origin origin, Consumer<RequestQueue<T>> change) {
    RequestQueue<T> request = requests.get(origin);
    if (request == null) {
      return;
    }
    if (!request.waiting.isEmpty()) {
      line.remove(request);
      count(request, -1);
    }
    change.accept(request);
    if (!request.waiting.isEmpty()) {
      line.add(request);
      count(request, 1);
    } else if (request.running == 0) {
      requests.remove(origin);
    }
  }

  private void count(RequestQueue<T> request, int sign) {
    size += sign * request.waiting.size();
    newChoices += sign * request.newChoices();
    newTokens += sign * request.newTokens();
  }
}
