package dev.baton.router.answer;

import dev.baton.protocol.Logprobs;
import dev.baton.router.dispatch.Progress;
import dev.baton.text.reply.Delta;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one step adds to a choice.
 *
 * @param deltas empty while the bytes so far could still become a character, a stop string or a tag
 * @param finish set on the choice's last piece
 * @param stopString the one that has ended the choice
 */
public record Piece(
    Progress source,
    int choice,
    List<Entry> tokens,
    List<Delta> deltas,
    Usage usage,
    @Nullable Ending finish,
    @Nullable String stopString) {

  /** A token, whose {@code offset} is the number of characters that those before it began. */
  public record Entry(int id, @Nullable Logprobs logprobs, int offset) {}

  /** Whether a stop string or its one call has ended the choice while the node still generates. */
  public boolean interrupts() {
    return finish != null && source.finish() == null;
  }
}
