package dev.baton.engine.grammar;

import java.util.Arrays;
import java.util.OptionalInt;

/**
 * How far one answer has come in its grammar: a function of its tokens alone. Any method may throw
 * {@link GrammarException}. The engine's thread uses it.
 */
public final class Cursor {
  private static final float MASKED = Float.NEGATIVE_INFINITY;

  /** What one answer may keep alive: 320 KiB, or JSON that is nested over a thousand deep. */
  private static final int MAX_FRAMES = 8192;

  private final Grammars grammars;
  private final int[] stopTokens;
  private final Credit credit = new Credit();
  private Parse parse;
  private int length;

  Cursor(Grammars grammars, Parse start, int[] stopTokens) {
    this.grammars = grammars;
    this.stopTokens = stopTokens;
    parse = start;
  }

  /** Moves past those tokens of the answer, [from, to), that it has not yet seen. */
  public void catchUp(int[] tokens, int from, int to) {
    credit.beginStep();
    for (; from + length < to; length++) {
      State next = grammars.after(state(), tokens[from + length], credit);
      if (next == null) {
        throw new GrammarException("token %d of the answer breaks its grammar".formatted(length));
      }
      if (next.parse.frames(credit) > MAX_FRAMES) {
        throw GrammarException.tooCostly();
      }
      parse = next.parse;
      credit.earn();
    }
  }

  /** A stop token is allowed only where the text may end. Its own text is no part of the answer. */
  public boolean allows(int token) {
    return isStop(token) ? state().mayEnd : grammars.after(state(), token, credit) != null;
  }

  /** Returns a token that was drawn under the {@link #mask}, unless that left none to draw. */
  public int require(int token) {
    if (!allows(token)) {
      throw new GrammarException(
          "the answer's format needs a token that is a stop token or that the model lacks");
    }
    return token;
  }

  /** Whether no more text can follow. */
  public boolean isComplete() {
    return state().wanting.isEmpty();
  }

  /** The first stop token that the model has. */
  public OptionalInt stopToken() {
    return Arrays.stream(stopTokens).filter(grammars::hasLogit).findFirst();
  }

  /** Sets the logit of every token that is not allowed to minus infinity. */
  public void mask(float[] logits) {
    State state = state();
    long[] allowed = grammars.mask(state, credit).clone();
    for (int stop : stopTokens) {
      if (grammars.hasLogit(stop)) {
        long others = allowed[stop / Long.SIZE] & ~(1L << stop);
        allowed[stop / Long.SIZE] = others | (state.mayEnd ? 1L << stop : 0);
      }
    }
    for (int word = 0; word < allowed.length; word++) {
      int from = word * Long.SIZE;
      int to = Math.min(logits.length, from + Long.SIZE);
      if (allowed[word] == 0) {
        Arrays.fill(logits, from, to, MASKED);
        continue;
      }
      for (long banned = ~allowed[word]; banned != 0; banned &= banned - 1) {
        int token = from + Long.numberOfTrailingZeros(banned);
        if (token < to) {
          logits[token] = MASKED;
        }
      }
    }
  }

  private boolean isStop(int token) {
    return Arrays.stream(stopTokens).anyMatch(stop -> stop == token);
  }

  private State state() {
    return grammars.enter(parse, credit);
  }
}
