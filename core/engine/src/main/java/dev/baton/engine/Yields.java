package dev.baton.engine;

import dev.baton.protocol.AttemptId;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;

/**
 * Sequences whose streams have ended, and whose blocks wait for the attempt that goes on from them.
 * Each keeps its place in the batch, which bounds them and lets its heir run at once.
 */
final class Yields {
  private record Kept(Sequence sequence, Instant expiry) {}

  private final List<Kept> kept = new ArrayList<>();

  void keep(Sequence sequence, Instant expiry) {
    kept.add(new Kept(sequence, expiry));
  }

  /** Gives the attempt's sequence away, once, and only to an heir for which its KV is right. */
  Optional<Sequence> take(AttemptId attempt, Sequence heir) {
    Optional<Kept> found =
        kept.stream()
            .filter(one -> one.sequence().attempt().equals(attempt) && heir.follows(one.sequence()))
            .findFirst();
    found.ifPresent(kept::remove);
    return found.map(Kept::sequence);
  }

  void expire(Instant now) {
    for (Iterator<Kept> all = kept.iterator(); all.hasNext(); ) {
      Kept one = all.next();
      if (now.isAfter(one.expiry())) {
        all.remove();
        one.sequence().tables().release();
      }
    }
  }

  int size() {
    return kept.size();
  }
}
