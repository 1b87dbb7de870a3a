package dev.baton.routing.load;

import dev.baton.protocol.Origin;
import dev.baton.protocol.Share;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** How many sequences each request has on one node: this router's by count, others' by report. */
final class Shares {
  private final Map<Origin, Integer> own = new HashMap<>();

  /** Those with more than one. Usually there is none, and nothing to add up. */
  private final Set<Origin> large = new HashSet<>();

  private List<Share> reported = List.of();

  void add(Origin origin) {
    if (own.merge(origin, 1, Integer::sum) == 2) {
      large.add(origin);
    }
  }

  void remove(Origin origin) {
    Integer left = own.computeIfPresent(origin, (_, count) -> count == 1 ? null : count - 1);
    if (left != null && left == 1) {
      large.remove(origin);
    }
  }

  void reported(List<Share> shares) {
    reported = shares;
  }

  /** How many sequences of larger requests the node would give back to make room for this one. */
  int owedTo(Origin origin) {
    if (large.isEmpty() && reported.isEmpty()) {
      return 0;
    }
    Share wanting = shareOf(origin);
    Stream<Share> others =
        reported.stream()
            .filter(share -> !own.containsKey(share.origin()) && !share.origin().equals(origin));
    return Stream.concat(large.stream().map(this::shareOf), others)
        .mapToInt(share -> share.owedTo(wanting))
        .sum();
  }

  private Share shareOf(Origin origin) {
    return new Share(origin, own.getOrDefault(origin, 0));
  }
}
