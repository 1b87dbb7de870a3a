package dev.baton.routing.layout;

import dev.baton.protocol.Traffic.Rates;

/**
 * A cluster's traffic over one horizon. Prompts count without their cached tokens.
 *
 * @param promptTokens a second
 * @param outputTokens a second
 * @param requestRate a second
 * @param requests how many the figures rest on
 * @param meanPrompt in tokens
 * @param longPrompt the length of the prompt that the average prompt token is part of
 * @param position of the average prompt token
 * @param context of the average stream
 */
record Workload(
    double promptTokens,
    double outputTokens,
    double requestRate,
    double requests,
    double meanPrompt,
    double longPrompt,
    int position,
    int context) {

  static Workload of(Rates rates, int horizonSeconds) {
    return new Workload(
        rates.promptTokens(),
        rates.outputTokens(),
        rates.prompts(),
        rates.prompts() * horizonSeconds,
        mean(rates.promptTokens(), rates.prompts()),
        mean(rates.promptLengths(), rates.promptTokens()),
        (int) mean(rates.promptPositions(), rates.promptTokens()),
        (int) mean(rates.outputPositions(), rates.outputTokens()));
  }

  Workload withMorePromptTokens(double more) {
    return new Workload(
        Math.max(1, promptTokens + more),
        outputTokens,
        requestRate,
        requests,
        meanPrompt,
        longPrompt,
        position,
        context);
  }

  /** The mean square of the prompts' lengths over their squared mean: 1 if all are equal. */
  double spread() {
    return Math.max(1, longPrompt / meanPrompt);
  }

  /** The relative standard error of {@link #promptTokens}, if requests come independently. */
  double noise() {
    return Math.sqrt(spread() / (2 * requests));
  }

  private static double mean(double sum, double count) {
    return count > 0 ? Math.max(1, sum / count) : 1;
  }
}
