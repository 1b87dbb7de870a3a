package dev.baton.text.schema;

import dev.baton.protocol.grammar.Grammar;

/**
 * What one grammar may take. They also bound the time and memory of its compilation.
 *
 * @param maxDepth how deeply values may nest, recursion aside, and how long a chain of {@code
 *     $ref}, {@code allOf} and {@code anyOf} may be
 * @param maxWords the size of the grammar
 */
public record SchemaLimits(int maxDepth, int maxWords) {
  /** The compiler recurses this deep on the caller's stack. */
  public static final int MAX_DEPTH = 256;

  public static final SchemaLimits DEFAULT = new SchemaLimits(32, Grammar.MAX_WORDS);

  private static final int HEAP_BYTES_PER_WORD = 256;

  public SchemaLimits {
    if (maxDepth < 1 || maxDepth > MAX_DEPTH) {
      throw new IllegalArgumentException("the schema depth must be from 1 to " + MAX_DEPTH);
    }
    if (maxWords < 1024 || maxWords > Grammar.MAX_WORDS) {
      throw new IllegalArgumentException(
          "a grammar's size must be from 1024 to " + Grammar.MAX_WORDS);
    }
  }

  /** Lower limits, under which a costly schema soon shows itself. Others get the same grammar. */
  public SchemaLimits trial(int words) {
    return new SchemaLimits(maxDepth, Math.min(maxWords, words));
  }

  /** About the most that a compilation holds. */
  public long heapBytes() {
    return (long) HEAP_BYTES_PER_WORD * maxWords;
  }
}
