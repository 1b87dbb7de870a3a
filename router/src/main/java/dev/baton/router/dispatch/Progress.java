package dev.baton.router.dispatch;

import dev.baton.protocol.FinishReason;
import dev.baton.protocol.GenerationEvent;
import dev.baton.protocol.Logprobs;
import dev.baton.routing.placement.Assignment;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An accepted step of a choice, and the nodes that made it.
 *
 * @param token null for the one step of a choice that only scores its prompt
 * @param cachedTokens how much of the prompt was a cache hit
 * @param promptLogprobs of every token of the prompt but the first; empty unless asked for
 */
public record Progress(
    GenerationEvent.@Nullable Token token,
    Assignment nodes,
    int cachedTokens,
    List<Logprobs> promptLogprobs) {

  public @Nullable FinishReason finish() {
    return token == null ? FinishReason.LENGTH : token.finish();
  }

  public Progress withPromptOf(Progress other) {
    return new Progress(token, nodes, cachedTokens, other.promptLogprobs);
  }
}
