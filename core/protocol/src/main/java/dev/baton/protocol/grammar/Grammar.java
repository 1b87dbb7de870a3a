package dev.baton.protocol.grammar;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * A context-free grammar over the bytes of an answer, in which every rule matches some text, so
 * that any start of an answer can be finished. Immutable. {@link Rules} makes one.
 *
 * <p>It is one array of words, on the wire too. A rule is its {@link Kind}, the number of its
 * operands, then those; it is named by its offset.
 */
public final class Grammar {
  /** 1 MiB of the heap. A schema of a hundred properties takes a few thousand words. */
  public static final int MAX_WORDS = 1 << 18;

  /** The rule that the whole answer matches. */
  public static final int ROOT = 0;

  /** As the most times that a rule repeats. */
  public static final int UNBOUNDED = Integer.MAX_VALUE;

  static final int HEADER_WORDS = 2;

  /** What a rule's operands mean. Their order is part of the protocol. */
  public enum Kind {
    /** These bytes, of which there is at least one. */
    TEXT,
    /** One byte from the first operand to the second. */
    RANGE,
    /** These rules in order. */
    SEQUENCE,
    /** One of these rules. */
    CHOICE,
    /** A rule, the least times and the most. */
    REPEAT;

    static Kind of(int word) {
      return KINDS.get(word);
    }

    int word() {
      return KINDS.indexOf(this);
    }
  }

  private static final List<Kind> KINDS = List.of(Kind.values());

  private final int[] words;
  private final int hash;

  /** Throws {@link IllegalArgumentException} unless the words are a grammar. */
  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  public Grammar(int[] words) {
    require(words.length > 0 && words.length <= MAX_WORDS, "from 1 to " + MAX_WORDS + " words");
    this.words = words.clone();
    hash = Arrays.hashCode(words);
    BitSet rules = new BitSet();
    for (int rule = 0; rule < words.length; rule += HEADER_WORDS + arity(rule)) {
      int room = words.length - rule - HEADER_WORDS;
      require(room >= 0 && arity(rule) >= 0 && arity(rule) <= room, "whole rules");
      require(words[rule] >= 0 && words[rule] < KINDS.size(), "known kinds of rule");
      rules.set(rule);
    }
    rules.stream().forEach(rule -> require(isWellFormed(rule, rules), "operands within range"));
    require(Productivity.of(words, words.length).equals(rules), "a text for every rule");
  }

  public Kind kind(int rule) {
    return Kind.of(words[rule]);
  }

  public int arity(int rule) {
    return words[rule + 1];
  }

  public int operand(int rule, int index) {
    return words[rule + HEADER_WORDS + index];
  }

  /** In words. */
  public int size() {
    return words.length;
  }

  @JsonValue
  public int[] words() {
    return words.clone();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Grammar that && hash == that.hash && Arrays.equals(words, that.words);
  }

  @Override
  public int hashCode() {
    return hash;
  }

  @Override
  public String toString() {
    return "Grammar[" + words.length + " words]";
  }

  private boolean isWellFormed(int rule, BitSet rules) {
    int arity = arity(rule);
    int[] operands = Arrays.copyOfRange(words, rule + HEADER_WORDS, rule + HEADER_WORDS + arity);
    IntPredicate isByte = word -> word >= 0 && word <= 0xff;
    IntPredicate isRule = word -> word >= 0 && rules.get(word);
    return switch (kind(rule)) {
      case TEXT -> arity > 0 && Arrays.stream(operands).allMatch(isByte);
      case RANGE ->
          arity == 2 && Arrays.stream(operands).allMatch(isByte) && operands[0] <= operands[1];
      case SEQUENCE, CHOICE -> Arrays.stream(operands).allMatch(isRule);
      case REPEAT ->
          arity == 3 && isRule.test(operands[0]) && operands[1] >= 0 && operands[1] <= operands[2];
    };
  }

  private static void require(boolean holds, String what) {
    if (!holds) {
      throw new IllegalArgumentException("a grammar needs " + what);
    }
  }
}
