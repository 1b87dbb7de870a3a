package dev.baton.text.schema;

import org.jspecify.annotations.Nullable;

/** A schema cannot be enforced. The message is for the user who sent it. */
public final class SchemaException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** Paths hold the user's property names, which can be of any length. */
  private static final int MAX_SHOWN = 300;

  /** The place of what is no part of a schema, such as a regular expression for a whole answer. */
  static final String NO_PATH = "";

  private boolean overBudget;

  /**
   * @param keyword null if no one keyword is at fault
   * @param path the schema that holds the keyword, as a JSON Pointer after {@code #}
   */
  SchemaException(@Nullable String keyword, String path, String reason) {
    super(
        (keyword == null ? "the schema" : '"' + keyword + '"')
            + (path.equals(NO_PATH) ? "" : " at " + shown(path))
            + " "
            + reason);
  }

  /** Whether a larger {@link SchemaLimits#maxWords} might admit the schema. */
  public boolean isOverBudget() {
    return overBudget;
  }

  SchemaException overBudget() {
    overBudget = true;
    return this;
  }

  static String shown(String path) {
    return path.length() <= MAX_SHOWN ? path : path.substring(0, MAX_SHOWN) + "...";
  }
}
