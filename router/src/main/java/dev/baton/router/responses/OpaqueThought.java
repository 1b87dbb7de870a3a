package dev.baton.router.responses;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.router.request.Field;
import java.util.Base64;
import java.util.Optional;

/**
 * A thought as {@code encrypted_content}, which some clients keep in place of its text. It is only
 * encoded, since the client is given the text too, and any router must be able to read it.
 */
final class OpaqueThought {
  private static final String MARK = "baton:";

  private OpaqueThought() {}

  static String write(String thought) {
    return MARK + Base64.getEncoder().encodeToString(thought.getBytes(UTF_8));
  }

  /** Empty for another server's. */
  static Optional<String> read(Field content) {
    try {
      return Optional.of(content.text())
          .filter(text -> text.startsWith(MARK))
          .map(
              text -> new String(Base64.getDecoder().decode(text.substring(MARK.length())), UTF_8));
    } catch (IllegalArgumentException _) {
      throw content.invalid("has changed since it was sent");
    }
  }
}
