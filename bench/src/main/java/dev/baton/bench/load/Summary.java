package dev.baton.bench.load;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;

/**
 * One load at one rate. Times are those of the answered requests.
 *
 * @param rate requests a second
 * @param met how many were answered within both limits
 * @param slowFirstToken how many were answered, past that limit
 * @param slowGaps the same for the other limit; a request may count in both
 * @param failures how many were not answered, by cause
 * @param gapMillis of all gaps together
 * @param requestP99GapMillis of each request's own 99th percentile, which the limit is on
 */
public record Summary(
    double rate,
    int requests,
    int met,
    int slowFirstToken,
    int slowGaps,
    Map<String, Integer> failures,
    Percentiles ttftMillis,
    Percentiles gapMillis,
    Percentiles requestP99GapMillis) {
  /** The share of requests that must meet both limits. */
  public static final int TARGET_PERCENT = 90;

  /** Queues settle only in a load that lasts several times as long as a request does. */
  private static final int SETTLING_LIFETIMES = 5;

  public static Summary of(double rate, List<? extends Result> results, Limits limits) {
    List<Result.Answered> answers = new ArrayList<>();
    Map<String, Integer> failures = new TreeMap<>();
    for (Result result : results) {
      switch (result) {
        case Result.Answered answer -> answers.add(answer);
        case Result.Failed failed -> failures.merge(failed.cause(), 1, Integer::sum);
      }
    }
    return new Summary(
        rate,
        results.size(),
        count(answers, limits::metBy),
        count(answers, answer -> !limits.firstTokenMetBy(answer)),
        count(answers, answer -> !limits.gapsMetBy(answer)),
        failures,
        Percentiles.of(answers.stream().mapToDouble(Result.Answered::ttftMillis)),
        Percentiles.of(
            answers.stream().flatMapToDouble(answer -> Arrays.stream(answer.gapsMillis()))),
        Percentiles.of(
            answers.stream()
                .filter(answer -> answer.gapsMillis().length > 0)
                .mapToDouble(Result.Answered::p99GapMillis)));
  }

  public double metPercent() {
    return 100.0 * met / requests;
  }

  public boolean passes() {
    return passes(met, requests);
  }

  public static boolean passes(int met, int requests) {
    return 100L * met >= (long) TARGET_PERCENT * requests;
  }

  /** A warning, if at this rate so few such requests would be over before queues had grown. */
  public Optional<String> tooShortFor(double claimedRate) {
    double gaps = (double) gapMillis.count() / Math.max(1, ttftMillis.count());
    double lifetimeSeconds = (ttftMillis.mean() + gaps * gapMillis.mean()) / 1e3;
    long needed = (long) Math.ceil(SETTLING_LIFETIMES * lifetimeSeconds * claimedRate);
    return requests >= needed
        ? Optional.empty()
        : Optional.of(
            "The load ends before queues settle, so lasting traffic may do worse. Try --num-prompts %d or more."
                .formatted(2 * needed));
  }

  private static int count(List<Result.Answered> answers, Predicate<Result.Answered> test) {
    return (int) answers.stream().filter(test).count();
  }
}
