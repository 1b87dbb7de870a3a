package dev.baton.engine.grammar;

/** An answer cannot go on under its grammar. It harms no other. */
public final class GrammarException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  GrammarException(String message) {
    super(message);
  }

  static GrammarException tooCostly() {
    return new GrammarException(
        "the answer is nested too deeply, or fits too many of its schema's alternatives at once");
  }
}
