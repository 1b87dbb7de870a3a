package dev.baton.router.prompt;

import dev.baton.protocol.Generation;
import dev.baton.router.request.ApiRequest;
import java.util.List;

/**
 * A request that is ready for the nodes.
 *
 * @param choices in OpenAI's order: all {@code n} of the first prompt, then those of the next
 */
public record Job(String id, ApiRequest request, List<Generation> choices) {
  /** Whether this choice is the first of its prompt. */
  public boolean leads(int choice) {
    return choice % request.n() == 0;
  }
}
