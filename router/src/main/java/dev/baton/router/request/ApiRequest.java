package dev.baton.router.request;

import dev.baton.protocol.Sampling;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A request to either endpoint, with every field checked and the seed fixed. */
public record ApiRequest(
    Endpoint endpoint, Prompt prompt, Sampling sampling, Stopping stopping, Output output) {

  /**
   * When the answer ends.
   *
   * @param maxTokens null if the client set no limit
   */
  public record Stopping(
      @Nullable Integer maxTokens, List<String> strings, int[] tokens, boolean ignoreEos) {}

  /**
   * How the answer is written.
   *
   * @param topLogprobs null for no log-probabilities
   * @param tokensAsIds whether log-probabilities name tokens by id instead of by text
   */
  public record Output(
      boolean stream, boolean streamUsage, @Nullable Integer topLogprobs, boolean tokensAsIds) {}
}
