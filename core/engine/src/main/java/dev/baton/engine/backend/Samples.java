package dev.baton.engine.backend;

import dev.baton.protocol.Logprobs;
import java.util.List;

/**
 * All that a pass brings to the host. Each part is in the order of the batch.
 *
 * @param tokens one for each slice that has a draw
 * @param logprobs one for each of the {@link LogitsRules} that asks for them
 * @param scores one for each position that a slice's {@link Scoring} covers
 */
public record Samples(int[] tokens, List<Logprobs> logprobs, List<Logprobs> scores) {
  public Samples(int[] tokens) {
    this(tokens, List.of(), List.of());
  }
}
