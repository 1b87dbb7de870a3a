package dev.baton.engine.grammar;

import dev.baton.engine.backend.TokenMask;

/**
 * How far one answer has come in its grammar: a function of its tokens alone. Any method may throw
 * {@link GrammarException}. The engine's thread uses it.
 */
public final class Cursor {

  /** What one answer may keep alive: 320 KiB, or JSON that is nested over a thousand deep. */
  private static final int MAX_FRAMES = 8192;

  private final Grammars grammars;
  private final Credit credit;
  private Parse parse;
  private int length;

  Cursor(Grammars grammars, Parse parse, int length, Credit credit) {
    this.grammars = grammars;
    this.parse = parse;
    this.length = length;
    this.credit = credit;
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

  /** A copy that may go on over guesses. It has only the credit that those earn. */
  public Cursor fork() {
    return new Cursor(grammars, parse, length, new Credit(Credit.PER_TOKEN));
  }

  /** Whether the text so far is a whole answer. */
  public boolean mayEnd() {
    return state().mayEnd;
  }

  /** Whether no more text can follow. */
  public boolean isComplete() {
    return state().wanting.isEmpty();
  }

  /** The tokens whose text may follow. It is shared, and must not be changed. */
  public TokenMask mask() {
    return grammars.mask(state(), credit);
  }

  /** What the mask says of one token. */
  public boolean allows(int token) {
    return grammars.after(state(), token, credit) != null;
  }

  private State state() {
    return grammars.enter(parse, credit);
  }
}
