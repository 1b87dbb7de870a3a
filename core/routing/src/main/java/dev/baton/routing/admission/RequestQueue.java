package dev.baton.routing.admission;

import java.util.Comparator;
import java.util.OptionalLong;
import java.util.TreeMap;

/** The choices of one request that wait, and how many of its others have nodes. */
final class RequestQueue<T> {
  /** Streams that lost their node, then by priority, then the fewest running, then by turns. */
  static final Comparator<RequestQueue<?>> ORDER =
      Comparator.<RequestQueue<?>, Boolean>comparing(queue -> !queue.isStranded())
          .thenComparingInt(queue -> queue.priority)
          .thenComparingInt(queue -> queue.running)
          .thenComparingLong(queue -> queue.turn)
          .thenComparingLong(queue -> queue.grant);

  final int priority;
  final TreeMap<WaitingLine.Place, T> waiting =
      new TreeMap<>(
          Comparator.<WaitingLine.Place, Boolean>comparing(place -> !place.interrupted())
              .thenComparingLong(WaitingLine.Place::arrival));

  int running;

  /** When an attempt that had made tokens last ended, if one has. */
  OptionalLong lastServedNanos = OptionalLong.empty();

  /** It comes after the choices that had arrived by this number, and after earlier grants. */
  long turn;

  long grant;
  private int newChoices;
  private long newTokens;

  RequestQueue(WaitingLine.Place first) {
    priority = first.origin().priority();
    turn = first.arrival();
  }

  void add(WaitingLine.Place place, T choice) {
    if (waiting.put(place, choice) == null) {
      count(place, 1);
    }
  }

  void remove(WaitingLine.Place place) {
    if (waiting.remove(place) != null) {
      count(place, -1);
    }
  }

  boolean hasBegun() {
    return running > 0 || lastServedNanos.isPresent();
  }

  int newChoices() {
    return hasBegun() ? 0 : newChoices;
  }

  long newTokens() {
    return hasBegun() ? 0 : newTokens;
  }

  private boolean isStranded() {
    return running == 0 && waiting.firstKey().interrupted();
  }

  private void count(WaitingLine.Place place, int sign) {
    if (!place.resumed()) {
      newChoices += sign;
      newTokens += (long) sign * place.tokens();
    }
  }
}
