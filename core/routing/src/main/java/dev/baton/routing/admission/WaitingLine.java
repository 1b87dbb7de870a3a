package dev.baton.routing.admission;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Requests in the order in which they get room: resumed streams, then by priority, then by arrival.
 * Only new requests count towards its bounds. The others were admitted once, which bounds them.
 */
public final class WaitingLine<T> {
  /** In the prompts of all new requests that wait, which take 64 MiB as token ids. */
  public static final long MAX_TOKENS = 16 << 20;

  /**
   * One request's place.
   *
   * @param priority lower goes first
   * @param arrival unique, and lower for an earlier request
   */
  public record Place(boolean resumed, int priority, long arrival, int tokens) {}

  private static final Comparator<Place> ORDER =
      Comparator.comparing(Place::resumed)
          .reversed()
          .thenComparingInt(Place::priority)
          .thenComparingLong(Place::arrival);

  private final int maxRequests;
  private final TreeMap<Place, T> line = new TreeMap<>(ORDER);
  private int newRequests;
  private long newTokens;

  public WaitingLine(int maxRequests) {
    this.maxRequests = maxRequests;
  }

  public void add(Place place, T request) {
    if (line.put(place, request) == null) {
      count(place, 1);
    }
  }

  public void remove(Place place) {
    if (line.remove(place) != null) {
      count(place, -1);
    }
  }

  public Optional<T> first() {
    return Optional.ofNullable(line.firstEntry()).map(Map.Entry::getValue);
  }

  /** The request that follows this place, which need not be in the line any more. */
  public Optional<T> after(Place place) {
    return Optional.ofNullable(line.higherEntry(place)).map(Map.Entry::getValue);
  }

  /** The last request, if the line is over a bound. So an urgent one displaces one that is not. */
  public Optional<T> excess() {
    return newRequests > maxRequests || newTokens > MAX_TOKENS
        ? Optional.of(line.lastEntry().getValue())
        : Optional.empty();
  }

  public List<T> all() {
    return List.copyOf(line.values());
  }

  public int size() {
    return line.size();
  }

  private void count(Place place, int sign) {
    if (!place.resumed()) {
      newRequests += sign;
      newTokens += (long) sign * place.tokens();
    }
  }
}
