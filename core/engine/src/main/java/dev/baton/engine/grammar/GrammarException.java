package dev.baton.engine.grammar;

/** An answer cannot go on under its grammar. It harms no other. */
public final class GrammarException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public GrammarException(String message) {
    super(message);
  }
}
