package dev.baton.protocol;

import java.util.List;

/**
 * A token's log-probability before temperature and truncation, and the likeliest tokens first.
 *
 * @param rank 1 plus the number of tokens that are likelier
 */
public record Logprobs(float chosen, List<Alternative> top, int rank) {
  /** Where every likelier token is among the alternatives. */
  public Logprobs(float chosen, List<Alternative> top) {
    this(chosen, top, 1 + (int) top.stream().filter(other -> other.logprob > chosen).count());
  }

  public record Alternative(int id, float logprob) {}

  public Logprobs limitedTo(int alternatives) {
    return top.size() <= alternatives
        ? this
        : new Logprobs(chosen, top.subList(0, alternatives), rank);
  }
}
