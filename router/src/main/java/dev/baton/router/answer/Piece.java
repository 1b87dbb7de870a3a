package dev.baton.router.answer;

import dev.baton.protocol.FinishReason;
import dev.baton.protocol.Logprobs;
import dev.baton.router.dispatch.RoutedToken;
import org.jspecify.annotations.Nullable;

/**
 * What one token adds to an answer.
 *
 * @param text empty while the bytes so far could still become a character or a stop string
 * @param offset the number of characters that the tokens before this one began
 * @param finish set on the last piece
 */
public record Piece(RoutedToken source, String text, int offset, @Nullable FinishReason finish) {
  /** Whether a stop string has ended the answer while the node still generates. */
  public boolean interrupts() {
    return finish != null && source.token().finish() == null;
  }

  int id() {
    return source.token().id();
  }

  @Nullable Logprobs logprobs() {
    return source.token().logprobs();
  }
}
