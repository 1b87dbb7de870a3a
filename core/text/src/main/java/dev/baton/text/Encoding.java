package dev.baton.text;

import ai.djl.huggingface.tokenizers.jni.CharSpan;

/** A short text's tokens, and where they lie in it. Immutable, and small enough to be cached. */
final class Encoding {
  /** Holds an offset into twice the longest piece. */
  private static final int OFFSET_BITS = 18;

  private static final int OFFSET_MASK = (1 << OFFSET_BITS) - 1;
  private static final int ID_SHIFT = 2 * OFFSET_BITS + 1;

  /** From the lowest bit: whether it starts a word, its start, its end, its id. */
  private final long[] tokens;

  /**
   * @param words for each token, the number of the word that the splitter put it in
   * @param spans in code points; the tokens of one character share its span
   */
  Encoding(String text, int[] ids, long[] words, CharSpan[] spans) {
    int[] offsets = new int[text.codePointCount(0, text.length()) + 1];
    for (int i = 1; i < offsets.length; i++) {
      offsets[i] = offsets[i - 1] + Character.charCount(text.codePointAt(offsets[i - 1]));
    }
    tokens = new long[ids.length];
    for (int i = 0; i < ids.length; i++) {
      long span = (long) offsets[spans[i].getEnd()] << OFFSET_BITS | offsets[spans[i].getStart()];
      boolean startsWord = i == 0 || words[i] != words[i - 1];
      tokens[i] = (long) ids[i] << ID_SHIFT | span << 1 | (startsWord ? 1 : 0);
    }
  }

  int size() {
    return tokens.length;
  }

  int id(int token) {
    return (int) (tokens[token] >>> ID_SHIFT);
  }

  /** In the text's {@code char}s, like {@link #end}. */
  int start(int token) {
    return (int) (tokens[token] >>> 1) & OFFSET_MASK;
  }

  int end(int token) {
    return (int) (tokens[token] >>> (1 + OFFSET_BITS)) & OFFSET_MASK;
  }

  boolean startsWord(int token) {
    return (tokens[token] & 1) != 0;
  }

  long heapBytes() {
    return (long) Long.BYTES * tokens.length;
  }
}
