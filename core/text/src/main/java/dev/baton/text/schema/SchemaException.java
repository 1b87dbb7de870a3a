package dev.baton.text.schema;

import org.jspecify.annotations.Nullable;

/** A schema cannot be enforced. The message is for the user who sent it. */
public final class SchemaException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** Paths hold the user's property names, which can be of any length. */
  private static final int MAX_SHOWN = 300;

  private final @Nullable String keyword;
  private final String path;

  SchemaException(@Nullable String keyword, String path, String reason) {
    super(
        "%s at %s %s"
            .formatted(keyword == null ? "the schema" : '"' + keyword + '"', shown(path), reason));
    this.keyword = keyword;
    this.path = path;
  }

  /** Null if no one keyword is at fault. */
  public @Nullable String keyword() {
    return keyword;
  }

  /** The schema that holds the keyword, as a JSON Pointer after {@code #}. */
  public String path() {
    return path;
  }

  private static String shown(String path) {
    return path.length() <= MAX_SHOWN ? path : path.substring(0, MAX_SHOWN) + "...";
  }
}
