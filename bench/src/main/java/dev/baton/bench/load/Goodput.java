package dev.baton.bench.load;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import dev.baton.bench.Figures;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalDouble;
import java.util.function.DoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * The highest rate at which {@link Summary#TARGET_PERCENT} of requests meet both limits.
 *
 * @param rate the highest that passed, or 0 if none did
 * @param missedAt the next above it that was tried; with none, {@code rate} is only a lower bound
 */
public record Goodput(double rate, @JsonSetter(nulls = Nulls.SET) @Nullable Double missedAt) {
  /** A search ends when the two rates are this close. */
  private static final double CLOSE_ENOUGH = 1.05;

  /** Each halving doubles the length of a run, and a limit may be out of reach at any rate. */
  private static final int MAX_HALVINGS = 3;

  public static Goodput of(List<Summary> runs) {
    double best = runs.stream().filter(Summary::passes).mapToDouble(Summary::rate).max().orElse(0);
    return new Goodput(
        best,
        runs.stream()
            .map(Summary::rate)
            .filter(rate -> rate > best)
            .min(Double::compare)
            .orElse(null));
  }

  /**
   * Doubles or halves the rate until one passes and one misses, then bisects.
   *
   * @return at most {@code maxRuns} runs, by rate
   */
  public static List<Summary> search(double firstRate, int maxRuns, DoubleFunction<Summary> run) {
    List<Summary> runs = new ArrayList<>(List.of(run.apply(firstRate)));
    while (runs.size() < maxRuns) {
      OptionalDouble next = of(runs).next(firstRate / (1 << MAX_HALVINGS));
      if (next.isEmpty()) {
        break;
      }
      runs.add(run.apply(next.getAsDouble()));
    }
    runs.sort(Comparator.comparingDouble(Summary::rate));
    return runs;
  }

  private OptionalDouble next(double lowest) {
    if (missedAt == null) {
      return OptionalDouble.of(rate * 2);
    }
    if (rate == 0) {
      return missedAt > lowest ? OptionalDouble.of(missedAt / 2) : OptionalDouble.empty();
    }
    return missedAt / rate > CLOSE_ENOUGH
        ? OptionalDouble.of(Math.sqrt(rate * missedAt))
        : OptionalDouble.empty();
  }

  public String describe() {
    if (missedAt == null) {
      return "at least %s requests/s, the highest rate tried".formatted(Figures.brief(rate));
    }
    return rate == 0
        ? "below %s requests/s, the lowest rate tried".formatted(Figures.brief(missedAt))
        : "%s requests/s (missed at %s)".formatted(Figures.brief(rate), Figures.brief(missedAt));
  }
}
