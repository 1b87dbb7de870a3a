package dev.baton.text;

import dev.baton.model.AddedToken;
import dev.baton.model.ModelException;
import dev.baton.model.ModelFolder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.stream.IntStream;

/** Text to the ids that transformers gives, in memory that does not grow with it. Thread-safe. */
public final class Tokenizer implements AutoCloseable {
  /** A piece of this many characters takes 5 to 15 MB of native memory. */
  private static final int PIECE_LENGTH = 1 << 14;

  private final NativeTokenizer usual;

  /** For a text with quoted control tokens. It looks for none of them after the normalizer. */
  private final NativeTokenizer quoting;

  private final int pieceLength;
  private final boolean prefixesSpace;

  /** What the model expects around a text. */
  private final int[] opening;

  private final int[] closing;

  Tokenizer(ModelFolder folder, int pieceLength) {
    this.pieceLength = pieceLength;
    usual = new NativeTokenizer(TokenizerJson.of(folder, AddedToken::normalized));
    quoting =
        folder.addedTokens().values().stream().anyMatch(it -> it.normalized() && it.isControl())
            ? new NativeTokenizer(
                TokenizerJson.of(folder, it -> it.normalized() && !it.isControl()))
            : usual;
    int[] bare = usual.ids("a", false);
    int[] framed = usual.ids("a", true);
    int at = Collections.indexOfSubList(boxed(framed), boxed(bare));
    opening = Arrays.copyOfRange(framed, 0, at);
    closing = Arrays.copyOfRange(framed, at + bare.length, framed.length);
    prefixesSpace =
        IntStream.of(bare).map(id -> folder.vocabulary().bytes(id).length).sum() > "a".length();
  }

  public static Tokenizer open(ModelFolder folder) {
    try {
      return new Tokenizer(folder, PIECE_LENGTH);
    } catch (ModelException e) {
      throw e;
    } catch (RuntimeException e) {
      throw new ModelException(
          "Cannot load " + TokenizerJson.in(folder) + ": " + e.getMessage(), e);
    }
  }

  /** How many special tokens it adds before a text, if it is asked to. */
  public int openingTokens() {
    return opening.length;
  }

  public int closingTokens() {
    return closing.length;
  }

  /** All the ids of a {@linkplain PromptText#raw raw} text. */
  public int[] encode(String text, boolean addSpecial) {
    return encode(PromptText.raw(text), addSpecial, Integer.MAX_VALUE, PieceCache.Partition.NONE);
  }

  /**
   * Half a surrogate pair counts as U+FFFD.
   *
   * @param addSpecial whether to add what the model expects around a text, such as a BOS
   * @param limit the work stops once there are more ids than this, so a longer result may be cut
   * @throws UncuttableTextException for some runs of over 100,000 characters
   * @throws CancellationException if the thread is interrupted in a long text
   */
  public int[] encode(
      PromptText prompt, boolean addSpecial, int limit, PieceCache.Partition cache) {
    NativeTokenizer tokenizer = prompt.quoted().isEmpty() ? usual : quoting;
    String text = withBreaks(prompt);
    if (text.length() <= pieceLength) {
      return tokenizer.ids(text, addSpecial);
    }
    List<int[]> parts = new ArrayList<>();
    parts.add(addSpecial ? opening : new int[0]);
    int count = 0;
    Pieces pieces = new Pieces(tokenizer, cache, prefixesSpace, text, pieceLength);
    while (pieces.hasNext() && count <= limit) {
      if (Thread.currentThread().isInterrupted()) {
        throw new CancellationException();
      }
      parts.add(pieces.next());
      count += parts.getLast().length;
    }
    parts.add(addSpecial ? closing : new int[0]);
    return joined(parts);
  }

  /** Breaks each quoted token after its first character, and likewise a break in the text. */
  private static String withBreaks(PromptText prompt) {
    String text = prompt.text();
    if (prompt.quoted().isEmpty() && !text.contains(TokenizerJson.BREAK)) {
      return text;
    }
    BitSet breaks = (BitSet) prompt.quoted().clone();
    for (int at = text.indexOf(TokenizerJson.BREAK);
        at >= 0;
        at = text.indexOf(TokenizerJson.BREAK, at + 1)) {
      breaks.set(at);
    }
    StringBuilder broken = new StringBuilder(text.length() + 2 * breaks.cardinality());
    int copied = 0;
    for (int at = breaks.nextSetBit(0); at >= 0; at = breaks.nextSetBit(copied)) {
      int end = text.offsetByCodePoints(at, 1);
      broken.append(text, copied, end).append(TokenizerJson.BREAK);
      copied = end;
    }
    return broken.append(text, copied, text.length()).toString();
  }

  private static int[] joined(List<int[]> parts) {
    int[] all = new int[parts.stream().mapToInt(part -> part.length).sum()];
    int at = 0;
    for (int[] part : parts) {
      System.arraycopy(part, 0, all, at, part.length);
      at += part.length;
    }
    return all;
  }

  private static List<Integer> boxed(int[] ids) {
    return IntStream.of(ids).boxed().toList();
  }

  @Override
  public void close() {
    usual.close();
    quoting.close();
  }
}
