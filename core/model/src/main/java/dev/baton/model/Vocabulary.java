package dev.baton.model;

import java.util.Arrays;
import java.util.BitSet;
import java.util.OptionalInt;
import java.util.stream.IntStream;

/** The bytes that each token stands for. Immutable. */
public final class Vocabulary {
  public static final Vocabulary EMPTY = new Vocabulary(new byte[0][], new BitSet(), false);

  private final byte[][] tokens;
  private final BitSet special;
  private final boolean prefixesSpace;

  Vocabulary(byte[][] tokens, BitSet special, boolean prefixesSpace) {
    this.tokens = tokens;
    this.special = special;
    this.prefixesSpace = prefixesSpace;
  }

  /** May be part of a character. Empty for the ids with which a model pads its vocabulary. */
  public byte[] bytes(int id) {
    return id >= 0 && id < tokens.length ? tokens[id].clone() : new byte[0];
  }

  /** Such a token is left out of an answer. The tags of thinking and of tool calls never are. */
  public boolean isSpecial(int id) {
    return id >= 0 && special.get(id);
  }

  /** The tokenizer's size, which may be below the model's {@link ModelConfig#vocabSize}. */
  public int size() {
    return tokens.length;
  }

  /**
   * The first id that both have and read differently. Special tokens do not count, since the models
   * of one family name their reserved ones differently.
   */
  public OptionalInt firstDifference(Vocabulary other) {
    return IntStream.range(0, Math.min(size(), other.size()))
        .filter(id -> !isSpecial(id) && !other.isSpecial(id))
        .filter(id -> !Arrays.equals(tokens[id], other.tokens[id]))
        .findFirst();
  }

  /** Whether encoding puts a space before the text, which decoding must drop again. */
  public boolean prefixesSpace() {
    return prefixesSpace;
  }
}
