package dev.baton.engine;

import dev.baton.protocol.Origin;
import dev.baton.protocol.Share;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SequencedSet;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Decides between requests, so that one with many sequences gets no more of a full batch than any
 * other that wants it. The engine's thread uses it.
 */
final class FairShare {
  private static final class Request {
    /** Waiting, running or receiving. */
    final Set<Sequence> sequences = new HashSet<>();

    /** Lower for the request that arrived, or last started a sequence, longer ago. */
    long turn;

    Request(long turn) {
      this.turn = turn;
    }
  }

  private final Map<Origin, Request> requests = new LinkedHashMap<>();
  private long turns;

  /** Null once it is out of date. Every step publishes it, and few change it. */
  private @Nullable List<Share> shares;

  void add(Sequence sequence) {
    requests.computeIfAbsent(sequence.origin(), _ -> new Request(turns++)).sequences.add(sequence);
    shares = null;
  }

  void remove(Sequence sequence) {
    Request request = requests.get(sequence.origin());
    if (request != null && request.sequences.remove(sequence)) {
      shares = null;
      if (request.sequences.isEmpty()) {
        requests.remove(sequence.origin());
      }
    }
  }

  void started(Sequence sequence) {
    requestOf(sequence).turn = turns++;
  }

  /** Of the requests that have several sequences. */
  List<Share> shares() {
    if (shares == null) {
      shares =
          requests.entrySet().stream()
              .filter(entry -> entry.getValue().sequences.size() > 1)
              .map(entry -> new Share(entry.getKey(), entry.getValue().sequences.size()))
              .toList();
    }
    return shares;
  }

  /**
   * The sequence to start next: of the request with the fewest places, then one that was preempted,
   * and then by turns. Requests of one sequence take their turns in {@code order}. Some must be
   * waiting.
   */
  Sequence next(
      SequencedSet<Sequence> waiting, Supplier<List<Sequence>> placed, PromptOrder order) {
    if (shares().isEmpty()) {
      return waiting.getFirst().hasBegun() ? waiting.getFirst() : Collections.min(waiting, order);
    }
    Map<Origin, Integer> places = count(placed.get());
    Sequence next =
        Collections.min(
            waiting,
            Comparator.<Sequence>comparingInt(one -> places.getOrDefault(one.origin(), 0))
                .thenComparingLong(one -> one.hasBegun() ? -1 : requestOf(one).turn));
    return next.hasBegun() || !isAlone(next)
        ? next
        : waiting.stream().filter(this::isAlone).min(order).orElseThrow();
  }

  private boolean isAlone(Sequence sequence) {
    return requestOf(sequence).sequences.size() == 1;
  }

  /** The one that must make way for a sequence that lacks room, if any must. Oldest come first. */
  static Optional<Sequence> victimFor(Sequence next, List<Sequence> placed) {
    Map<Origin, Integer> places = count(placed);
    Function<Sequence, Share> share =
        one -> new Share(one.origin(), places.getOrDefault(one.origin(), 0));
    Share wanting = share.apply(next);
    return youngestOfLargest(
        placed.stream().filter(one -> share.apply(one).owedTo(wanting) > 0).toList());
  }

  /** The last sequence of the request that has the most of these. None that lends counts. */
  static Optional<Sequence> youngestOfLargest(Collection<Sequence> oldestFirst) {
    List<Sequence> candidates = oldestFirst.stream().filter(one -> !one.isLent()).toList();
    Map<Origin, Integer> places = count(candidates);
    return candidates.reversed().stream()
        .max(Comparator.comparingInt(one -> places.getOrDefault(one.origin(), 0)));
  }

  private Request requestOf(Sequence sequence) {
    return Objects.requireNonNull(requests.get(sequence.origin()));
  }

  private static Map<Origin, Integer> count(List<Sequence> sequences) {
    Map<Origin, Integer> counts = new HashMap<>();
    sequences.forEach(sequence -> counts.merge(sequence.origin(), 1, Integer::sum));
    return counts;
  }
}
