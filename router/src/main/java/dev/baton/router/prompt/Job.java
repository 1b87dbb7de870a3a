package dev.baton.router.prompt;

import dev.baton.protocol.Generation;
import dev.baton.router.request.ApiRequest;
import dev.baton.text.reply.ReplyFormat;
import java.util.Collection;
import java.util.List;

/**
 * A request that is ready for the nodes.
 *
 * @param request {@link ApiRequest#spent}
 * @param choices in OpenAI's order: all {@code n} of the first prompt, then those of the next
 * @param echoes one for each prompt, or none if the request has no {@code echo}
 */
public record Job(
    String id, ApiRequest request, List<Generation> choices, List<Echo> echoes, ReplyFormat reply) {
  /** A GPU's batch. More would only fill the nodes' queues, and turn other requests away. */
  private static final int MAX_OPEN = 128;

  /** Each open choice's node holds a copy of its prompt and its grammar. */
  private static final int MAX_OPEN_PROMPT_TOKENS = 1 << 20;

  private static final int OPEN_CHOICE_BYTES = 8 << 10;

  /** For a small object and its part in a collection: a choice, a bias, a score. */
  private static final int ENTRY_BYTES = 128;

  /** For a character of an echo or a stop string, which each choice copies or indexes. */
  private static final int CHARACTER_BYTES = 6;

  /** Keeps a call's id within the 40 characters that OpenAI takes back. */
  private static final int CALL_ID_DIGITS = 20;

  /** The id of a choice's tool call is this and the call's index. */
  public String callIdPrefix(String kind, int choice) {
    return kind + id.substring(id.length() - CALL_ID_DIGITS) + "_" + choice + "_";
  }

  /** How many of its choices may run at once. */
  public int window() {
    int longest = choices.stream().mapToInt(Generation::size).max().orElseThrow();
    return Math.clamp(MAX_OPEN_PROMPT_TOKENS / longest, 2, MAX_OPEN);
  }

  /** About what the router holds for it while it runs, apart from the tokens that it generates. */
  public long heapBytes() {
    Generation first = choices.getFirst();
    long promptTokens = 0;
    for (int choice = 0; choice < choices.size(); choice += request.n()) {
      promptTokens += choices.get(choice).tokens().length;
    }
    long words = promptTokens + first.size() - first.tokens().length;
    long entries = (long) choices.size() + first.sampling().adjustments().logitBias().size();
    long open = Math.min(choices.size(), window());
    long characters = open * length(request.stopping().strings()) + reply.characters();
    if (!echoes.isEmpty()) {
      words += promptTokens;
      characters += request.n() * length(echoes.stream().map(Echo::text).toList());
    }
    Integer alternatives = request.output().promptAlternatives();
    entries += alternatives == null ? 0 : promptTokens * (1 + alternatives);
    return Integer.BYTES * words
        + ENTRY_BYTES * entries
        + CHARACTER_BYTES * characters
        + OPEN_CHOICE_BYTES * open;
  }

  private static long length(Collection<String> texts) {
    return texts.stream().mapToLong(String::length).sum();
  }

  /** Whether this choice is the first of its prompt. */
  public boolean leads(int choice) {
    return choice % request.n() == 0;
  }

  public Echo echoOf(int choice) {
    return echoes.get(choice / request.n());
  }
}
