package dev.baton.router.answer;

import dev.baton.protocol.FinishReason;
import dev.baton.protocol.Logprobs;
import dev.baton.router.dispatch.Progress;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one step adds to a choice.
 *
 * @param opens whether it is the choice's first piece
 * @param text empty while the bytes so far could still become a character or a stop string
 * @param finish set on the choice's last piece
 */
public record Piece(
    Progress source,
    int choice,
    boolean opens,
    List<Entry> tokens,
    String text,
    Usage usage,
    @Nullable FinishReason finish) {

  /** A token, whose {@code offset} is the number of characters that those before it began. */
  public record Entry(int id, @Nullable Logprobs logprobs, int offset) {}

  /** Whether a stop string has ended the choice while the node still generates. */
  public boolean interrupts() {
    return finish != null && source.finish() == null;
  }
}
