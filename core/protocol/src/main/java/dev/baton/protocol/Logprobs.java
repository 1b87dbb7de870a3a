package dev.baton.protocol;

import java.util.List;

/** A token's log-probability before temperature and truncation, and the likeliest tokens first. */
public record Logprobs(float chosen, List<Alternative> top) {
  public record Alternative(int id, float logprob) {}
}
