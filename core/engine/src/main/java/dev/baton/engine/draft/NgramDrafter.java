package dev.baton.engine.draft;

import java.util.List;

/**
 * Guesses that the text goes on as it did after the longest earlier occurrence of its end, and of
 * equally long ones the latest. A longer match earns more guesses. It keeps no state.
 */
public final class NgramDrafter implements Drafter {
  /** A single token recurs by chance too often. */
  private static final int SHORTEST_MATCH = 2;

  /** A match so long is taken without looking for a better one. */
  private static final int LONG_ENOUGH = 16;

  /** How far back it looks, which bounds a search to some tens of microseconds. */
  private static final int WINDOW = 1 << 15;

  @Override
  public int[] draft(List<DraftRequest> requests) {
    return requests.stream().mapToInt(NgramDrafter::draft).toArray();
  }

  private static int draft(DraftRequest request) {
    int[] tokens = request.tokens();
    int length = request.length();
    int longest = 0;
    int source = 0;
    for (int end = length - 1; end > Math.max(0, length - WINDOW) && longest < LONG_ENOUGH; end--) {
      int match = sharedSuffix(tokens, end, length);
      if (match > longest) {
        longest = match;
        source = end;
      }
    }
    int count = Math.clamp(longest - SHORTEST_MATCH + 1, 0, request.count());
    // One by one, so that a loop shorter than the draft goes on repeating.
    for (int i = 0; i < count; i++) {
      tokens[length + i] = tokens[source + i];
    }
    return count;
  }

  private static int sharedSuffix(int[] tokens, int end, int length) {
    int match = 0;
    while (match < Math.min(end, LONG_ENOUGH)
        && tokens[end - 1 - match] == tokens[length - 1 - match]) {
      match++;
    }
    return match;
  }
}
