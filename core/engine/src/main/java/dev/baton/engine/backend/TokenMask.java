package dev.baton.engine.backend;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A set of token ids: bit {@code id % 64} of word {@code id / 64}. It is mutable. */
public record TokenMask(long[] words) {
  public static TokenMask empty(int vocabSize) {
    return new TokenMask(new long[wordsFor(vocabSize)]);
  }

  public static int wordsFor(int vocabSize) {
    return Math.ceilDiv(vocabSize, Long.SIZE);
  }

  public boolean has(int token) {
    return (words[token / Long.SIZE] & (1L << token)) != 0;
  }

  public void set(int token, boolean present) {
    long others = words[token / Long.SIZE] & ~(1L << token);
    words[token / Long.SIZE] = others | (present ? 1L << token : 0);
  }

  public void setAll(boolean present) {
    Arrays.fill(words, present ? -1 : 0);
  }

  public void copyFrom(TokenMask other) {
    System.arraycopy(other.words, 0, words, 0, words.length);
  }

  public void addAll(TokenMask other) {
    long[] more = other.words;
    for (int word = 0; word < words.length; word++) {
      words[word] |= more[word];
    }
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof TokenMask that && Arrays.equals(words, that.words);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(words);
  }
}
