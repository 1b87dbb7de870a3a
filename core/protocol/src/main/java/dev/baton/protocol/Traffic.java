package dev.baton.protocol;

import java.util.Collections;
import java.util.List;

/**
 * What a node has lately been asked to do, by all routers. Layouts are chosen from it.
 *
 * @param rates a running average for each of {@link #HORIZON_SECONDS}
 * @param limits of its latest request
 */
public record Traffic(List<Rates> rates, LatencyLimits limits) {
  /** The short ones follow swings, and the long ones see through bursts and sparse traffic. */
  public static final List<Integer> HORIZON_SECONDS = List.of(4, 16, 64, 256);

  public static final Traffic NONE =
      new Traffic(Collections.nCopies(HORIZON_SECONDS.size(), Rates.ZERO), LatencyLimits.DEFAULT);

  public Traffic {
    rates = List.copyOf(rates);
    if (rates.size() != HORIZON_SECONDS.size()) {
      throw new IllegalArgumentException("traffic needs rates for each of " + HORIZON_SECONDS);
    }
  }

  /**
   * Sums for each second, so those of several nodes add up. Cached tokens do not count.
   *
   * @param promptPositions the positions of the prompt tokens
   * @param promptLengths for each prompt token, how many its prompt had to compute
   * @param outputPositions the positions of the decoded tokens
   * @param backlogGrowth the prompt tokens that came beyond those computed; below 0 as a queue
   *     shrinks
   */
  public record Rates(
      double prompts,
      double promptTokens,
      double promptPositions,
      double promptLengths,
      double outputTokens,
      double outputPositions,
      double backlogGrowth) {
    public static final Rates ZERO = new Rates(0, 0, 0, 0, 0, 0, 0);

    public Rates plus(Rates other) {
      return new Rates(
          prompts + other.prompts,
          promptTokens + other.promptTokens,
          promptPositions + other.promptPositions,
          promptLengths + other.promptLengths,
          outputTokens + other.outputTokens,
          outputPositions + other.outputPositions,
          backlogGrowth + other.backlogGrowth);
    }

    public Rates times(double factor) {
      return new Rates(
          prompts * factor,
          promptTokens * factor,
          promptPositions * factor,
          promptLengths * factor,
          outputTokens * factor,
          outputPositions * factor,
          backlogGrowth * factor);
    }
  }
}
