package dev.baton.routing.load;

import java.util.HashSet;
import java.util.Set;

/**
 * A decode node's sequences whose prompts are not yet computed. The first few will join the streams
 * that it has now. Any more are queued, and will take the places of streams that end meanwhile.
 */
final class Arrivals {
  private static final double JOINING = 2;
  private static final double JOINING_PER_STREAM = 0.1;

  private final Set<Claim> claims = new HashSet<>();
  private long tokens;

  void add(Claim claim) {
    claims.add(claim);
    tokens += claim.tokens();
  }

  void remove(Claim claim) {
    if (claims.remove(claim)) {
      tokens -= claim.tokens();
    }
  }

  /** Of so many sequences in all. */
  int queued(int sequences) {
    double joining = JOINING + JOINING_PER_STREAM * (sequences - claims.size());
    return (int) Math.max(0, claims.size() - joining);
  }

  long tokensOf(int count) {
    return count == 0 ? 0 : tokens * count / claims.size();
  }
}
