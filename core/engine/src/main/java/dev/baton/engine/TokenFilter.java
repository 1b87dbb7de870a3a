package dev.baton.engine;

import dev.baton.engine.backend.TokenMask;
import dev.baton.engine.grammar.Cursor;
import dev.baton.engine.grammar.Grammars;
import dev.baton.protocol.Generation;
import dev.baton.protocol.ThinkingBudget;
import dev.baton.protocol.grammar.Grammar;
import java.util.Arrays;
import java.util.OptionalInt;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Which tokens may come next in one answer, by its grammar, its least length and its thinking
 * budget. It works from the tokens alone, so nothing is lost when a sequence is preempted or moves.
 */
final class TokenFilter {
  /**
   * @param mask null allows every token
   * @param ends whether the grammar is complete, so that the token only marks the end
   */
  record Allowed(@Nullable TokenMask mask, boolean ends) {}

  private final Generation generation;

  /** Those of the generation's that have a logit. */
  private final int[] stopTokens;

  private final @Nullable Cursor cursor;
  private final @Nullable ThoughtTracker thoughts;

  private TokenFilter(
      Generation generation,
      int[] stopTokens,
      @Nullable Cursor cursor,
      @Nullable ThoughtTracker thoughts) {
    this.generation = generation;
    this.stopTokens = stopTokens;
    this.cursor = cursor;
    this.thoughts = thoughts;
  }

  static TokenFilter of(Generation generation, Grammars grammars, int vocabSize) {
    Grammar grammar = generation.grammar();
    ThinkingBudget budget = generation.sampling().adjustments().thinkingBudget();
    return new TokenFilter(
        generation,
        Arrays.stream(generation.stopTokens()).filter(id -> id >= 0 && id < vocabSize).toArray(),
        grammar == null ? null : grammars.start(grammar),
        budget == null ? null : new ThoughtTracker(budget, generation.promptLength()));
  }

  /** A copy that may go on over guesses. */
  TokenFilter fork() {
    return new TokenFilter(
        generation,
        stopTokens,
        cursor == null ? null : cursor.fork(),
        thoughts == null ? null : thoughts.fork());
  }

  /**
   * After tokens [0, position), which begin with those of the call before.
   *
   * @param spare a mask that this may overwrite and return
   * @throws GrammarException if the answer cannot go on
   */
  Allowed after(int[] tokens, int position, Supplier<TokenMask> spare) {
    int made = position - generation.promptLength();
    boolean mayStop = made >= generation.sampling().adjustments().minTokens();
    OptionalInt closing = thoughts == null ? OptionalInt.empty() : thoughts.due(tokens, position);
    if (cursor != null) {
      cursor.catchUp(tokens, generation.promptLength(), position);
    }
    boolean ends = cursor != null && cursor.isComplete();
    boolean free = cursor == null && mayStop && closing.isEmpty();
    if (free || (ends && stopTokens.length == 0)) {
      return new Allowed(null, ends);
    }
    TokenMask mask = spare.get();
    if (cursor == null) {
      mask.setAll(true);
    } else {
      mask.copyFrom(cursor.mask());
    }
    // A stop token's own text is no part of the answer.
    boolean stops = ends || (mayStop && (cursor == null || cursor.mayEnd()));
    for (int stop : stopTokens) {
      mask.set(stop, stops);
    }
    if (closing.isPresent() && mask.has(closing.getAsInt())) {
      mask.setAll(false);
      mask.set(closing.getAsInt(), true);
    }
    return new Allowed(mask, ends);
  }
}
