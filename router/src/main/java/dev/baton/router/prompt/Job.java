package dev.baton.router.prompt;

import dev.baton.protocol.Generation;
import dev.baton.router.request.ApiRequest;
import dev.baton.text.reply.ReplyFormat;
import java.util.List;

/**
 * A request that is ready for the nodes.
 *
 * @param choices in OpenAI's order: all {@code n} of the first prompt, then those of the next
 * @param echoes one for each prompt, or none if the request has no {@code echo}
 */
public record Job(
    String id, ApiRequest request, List<Generation> choices, List<Echo> echoes, ReplyFormat reply) {
  /** Whether this choice is the first of its prompt. */
  public boolean leads(int choice) {
    return choice % request.n() == 0;
  }

  public Echo echoOf(int choice) {
    return echoes.get(choice / request.n());
  }
}
