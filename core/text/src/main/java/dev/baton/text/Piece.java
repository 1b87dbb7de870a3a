package dev.baton.text;

import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * The tokens of a stretch of a long text. Those near its end may be wrong, for lack of what
 * follows.
 */
final class Piece {
  /** Enough to get past a word's first tokens, which a fresh start may split differently. */
  private static final int CUTS_TO_TRY = 4;

  final int start;
  final int end;
  final String lead;
  private final String input;
  private final Encoding tokens;

  /**
   * @param lead stands for the text before {@code start}, and {@code tail} for that after {@code
   *     end}; their tokens are never used
   */
  Piece(
      Function<String, Encoding> tokenizer,
      String lead,
      String text,
      int start,
      int end,
      String tail) {
    this.start = start;
    this.end = end;
    this.lead = lead;
    input = lead + text.substring(start, end) + tail;
    tokens = tokenizer.apply(input);
  }

  int size() {
    return tokens.size();
  }

  /** The first token after the lead. */
  int first() {
    int token = 0;
    while (token < size() && startOf(token) < start) {
      token++;
    }
    return token;
  }

  int[] idsBefore(int token) {
    return IntStream.range(first(), token).map(tokens::id).toArray();
  }

  /** Where a token starts in the whole text. */
  int startOf(int token) {
    return start - lead.length() + tokens.start(token);
  }

  private int endOf(int token) {
    return start - lead.length() + tokens.end(token);
  }

  /**
   * Tokens at which the next piece may start, one to two overlaps before the end. The best come
   * first: those that start a word, and then the latest.
   */
  List<Integer> cuts(int overlap) {
    return IntStream.iterate(
            size() - 1,
            token -> token > 0 && startOf(token) >= end - 2 * overlap,
            token -> token - 1)
        .filter(token -> startOf(token) <= end - overlap && startOf(token) >= endOf(token - 1))
        .filter(token -> startOf(token) > startOf(token - 1))
        .boxed()
        .sorted(Comparator.comparing(token -> !startsWord(token)))
        .limit(CUTS_TO_TRY)
        .toList();
  }

  /** Whether another piece has the same tokens and words, from one of these up to a position. */
  boolean agreesWith(Piece other, int token, int until) {
    int shift = other.first() - token;
    for (int i = token; i < size() && (i == token || endOf(i) <= until); i++) {
      if (i + shift >= other.size()
          || tokens.id(i) != other.tokens.id(i + shift)
          || endOf(i) != other.endOf(i + shift)
          || (i > token && startsWord(i) != other.startsWord(i + shift))) {
        return false;
      }
    }
    return true;
  }

  /** Whether a token lies inside a word that is more than whitespace. */
  boolean continuesVisibleWord(int token) {
    int head = token;
    while (!startsWord(head)) {
      head--;
    }
    int shift = lead.length() - start;
    return !input
        .substring(startOf(head) + shift, startOf(token) + shift)
        .chars()
        .allMatch(Characters::isWhitespace);
  }

  private boolean startsWord(int token) {
    return tokens.startsWord(token);
  }
}
