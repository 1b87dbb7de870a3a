package dev.baton.protocol;

import java.util.List;

/** A token's log-probability before temperature and truncation, and the likeliest tokens first. */
public record Logprobs(float chosen, List<Alternative> top) {
  public record Alternative(int id, float logprob) {}

  public Logprobs limitedTo(int alternatives) {
    return top.size() <= alternatives ? this : new Logprobs(chosen, top.subList(0, alternatives));
  }
}
