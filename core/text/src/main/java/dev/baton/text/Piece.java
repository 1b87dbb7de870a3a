package dev.baton.text;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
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
  private final NativeTokenizer.Encoding tokens;

  /** For each code point of the input, where it starts there. */
  private final int[] offsets;

  /**
   * @param lead stands for the text before {@code start}, and {@code tail} for that after {@code
   *     end}; their tokens are never used
   */
  Piece(NativeTokenizer tokenizer, String lead, String text, int start, int end, String tail) {
    this.start = start;
    this.end = end;
    this.lead = lead;
    input = lead + text.substring(start, end) + tail;
    tokens = tokenizer.locate(input);
    offsets = new int[input.codePointCount(0, input.length()) + 1];
    for (int i = 1; i < offsets.length; i++) {
      offsets[i] = offsets[i - 1] + Character.charCount(input.codePointAt(offsets[i - 1]));
    }
  }

  int size() {
    return tokens.ids().length;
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
    return Arrays.copyOfRange(tokens.ids(), first(), token);
  }

  /** Where a token starts in the whole text. */
  int startOf(int token) {
    return start - lead.length() + offsets[tokens.spans()[token].getStart()];
  }

  private int endOf(int token) {
    return start - lead.length() + offsets[tokens.spans()[token].getEnd()];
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
          || tokens.ids()[i] != other.tokens.ids()[i + shift]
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
    return token == 0 || tokens.words()[token] != tokens.words()[token - 1];
  }
}
