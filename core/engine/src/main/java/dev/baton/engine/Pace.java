package dev.baton.engine;

import java.time.Duration;

/** Running averages of how long passes take, from which routers predict. */
final class Pace {
  /** The averages remember about so many full passes: a change of load shows within a second. */
  private static final int MEMORY = 8;

  private final Average secondsPerPromptToken;
  private final Average secondsPerStep = new Average(MEMORY);

  Pace(int maxBatchTokens) {
    secondsPerPromptToken = new Average((long) MEMORY * maxBatchTokens);
  }

  /** A pass with prompts counts by its tokens, so that short ones hardly hide the real rate. */
  void record(long promptTokens, Duration took) {
    double seconds = took.toNanos() / 1e9;
    if (promptTokens > 0) {
      secondsPerPromptToken.add(seconds / promptTokens, promptTokens);
    } else {
      secondsPerStep.add(seconds, 1);
    }
  }

  double prefillTokensPerSecond() {
    return secondsPerPromptToken.value == 0 ? 0 : 1 / secondsPerPromptToken.value;
  }

  double decodeStepSeconds() {
    return secondsPerStep.value;
  }

  private static final class Average {
    final long maxWeight;
    long weight;
    double value;

    Average(long maxWeight) {
      this.maxWeight = maxWeight;
    }

    void add(double sample, long sampleWeight) {
      weight = Math.min(maxWeight, weight + sampleWeight);
      value += (sample - value) * sampleWeight / weight;
    }
  }
}
