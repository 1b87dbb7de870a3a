package dev.baton.text;

import java.util.Iterator;
import java.util.NoSuchElementException;
import org.jspecify.annotations.Nullable;

/**
 * Tokenizes a long text a piece at a time, to the ids of the whole. Not thread-safe.
 *
 * <p>Each piece starts at a token boundary shortly before the end of the last, and the cut stands
 * only if both have the same tokens and words from there on. That is exact. Splitters never look
 * behind, so they go on alike from a common word boundary. And within a word, a list of tokens is
 * BPE's result if each two neighbours are, so two results that share a token can be joined at it.
 * The few rules that look further than the overlap are met by {@link #leadAt}, {@link #tailAt} and
 * {@link #endOf}.
 */
final class Pieces implements Iterator<int[]> {
  /** Where no cut stands, a piece doubles up to this length. It then takes about 100 MB. */
  private static final int LONGEST = 1 << 17;

  private static final int OVERLAPS_IN_A_PIECE = 32;

  /** A character that is no letter, digit or space, and that no vocabulary merges. */
  private static final String NEUTRAL = "\u0001";

  private final NativeTokenizer tokenizer;
  private final PieceCache.Partition cache;
  private final boolean prefixesSpace;
  private final String text;
  private final int usualLength;
  private @Nullable Piece current;

  /** The end of the last run of whitespace that {@link #tailAt} read, and its last line break. */
  private int runEnd;

  private int lastLineBreak;

  /**
   * @param prefixesSpace whether the tokenizer puts a space before every text
   */
  Pieces(
      NativeTokenizer tokenizer,
      PieceCache.Partition cache,
      boolean prefixesSpace,
      String text,
      int usualLength) {
    this.tokenizer = tokenizer;
    this.cache = cache;
    this.prefixesSpace = prefixesSpace;
    this.text = text;
    this.usualLength = usualLength;
    current = read("", 0, usualLength);
  }

  @Override
  public boolean hasNext() {
    return current != null;
  }

  @Override
  public int[] next() {
    Piece piece = current;
    if (piece == null) {
      throw new NoSuchElementException();
    }
    for (int length = usualLength; piece.end < text.length(); length *= 2) {
      int overlap = length / OVERLAPS_IN_A_PIECE;
      for (int cut : piece.cuts(overlap)) {
        if (!joinsBack(piece.startOf(cut))) {
          current =
              read(leadAt(piece, cut), piece.startOf(cut), Math.max(usualLength, 4 * overlap));
          if (piece.agreesWith(current, cut, piece.end - overlap / 2)) {
            return piece.idsBefore(cut);
          }
        }
      }
      Piece longer = read(piece.lead, piece.start, 2 * length);
      // The last cut rests on the first token.
      if (piece.start > 0 && !piece.agreesWith(longer, piece.first(), piece.start)) {
        throw new UncuttableTextException(LONGEST);
      }
      piece = longer;
    }
    current = null;
    return piece.idsBefore(piece.size());
  }

  private Piece read(String lead, int start, int length) {
    int end = endOf(start, length);
    if (end - start > LONGEST) {
      throw new UncuttableTextException(LONGEST);
    }
    return new Piece(input -> cache.locate(tokenizer, input), lead, text, start, end, tailAt(end));
  }

  /** A normal form sorts a whole run of combining marks, so no piece ends in one. */
  private int endOf(int start, int length) {
    int end = Math.min(start + length, text.length());
    while (end < text.length() && (joinsBack(end) || Character.isLowSurrogate(text.charAt(end)))) {
      end++;
    }
    return end;
  }

  private boolean joinsBack(int at) {
    return tokenizer.composes() && Characters.isMark(text.codePointAt(at));
  }

  /**
   * Takes the space that some tokenizers put before a text. And the splitters of Llama 3 and Qwen
   * read line breaks after punctuation differently from others.
   */
  private String leadAt(Piece piece, int cut) {
    boolean trailing = isLineBreak(piece.startOf(cut)) && piece.continuesVisibleWord(cut);
    return prefixesSpace || trailing ? NEUTRAL : "";
  }

  /**
   * How whitespace is split depends on whether a line break or an added token is still to come, so
   * a piece that ends in whitespace is shown how that run ends.
   */
  private String tailAt(int end) {
    if (end == text.length() || !Characters.isWhitespace(text.charAt(end - 1))) {
      return "";
    }
    for (runEnd = Math.max(runEnd, end);
        runEnd < text.length() && Characters.isWhitespace(text.charAt(runEnd));
        runEnd++) {
      lastLineBreak = isLineBreak(runEnd) ? runEnd : lastLineBreak;
    }
    int following = Math.min(text.length(), runEnd + usualLength / OVERLAPS_IN_A_PIECE);
    return (lastLineBreak >= end ? "\n" : "") + text.substring(runEnd, following);
  }

  private boolean isLineBreak(int at) {
    return text.charAt(at) == '\n' || text.charAt(at) == '\r';
  }
}
