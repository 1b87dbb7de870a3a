package dev.baton.bench.serve;

import dev.baton.bench.Figures;
import dev.baton.bench.load.Goodput;
import dev.baton.bench.load.Limits;
import dev.baton.bench.load.Load;
import dev.baton.bench.load.Summary;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.function.Supplier;

/** Runs one load at one rate after another. */
public final class ServeBench {
  /** For each server. They warm the client too. */
  private static final int WARM_UPS = 2;

  private static final int UNLOADED_SAMPLES = 5;

  /** A run keeps every gap, in a heap of 1 GB. */
  private static final long MAX_OUTPUT_TOKENS = 16_000_000;

  private static final long MAX_REQUEST_TOKENS = 4_000_000;

  /** Hears how the benchmark goes. */
  public interface Listener {
    void say(String line);

    /** Before the first run and after each, so that little is lost if the command is stopped. */
    void measured(Measurement soFar);
  }

  private final Target target;
  private final Load load;
  private final boolean stopEarly;
  private final Listener listener;
  private final Unloaded warmUp;
  private Measurement measurement;

  /**
   * Warms the servers up and settles the limits.
   *
   * @param limits is given the unloaded times, which are measured only if it asks for them
   */
  public ServeBench(
      String label,
      Target target,
      Load load,
      Function<Supplier<Unloaded>, Limits> limits,
      boolean stopEarly,
      Listener listener) {
    if (load.outputTokens() > MAX_OUTPUT_TOKENS || load.longest() > MAX_REQUEST_TOKENS) {
      throw new IllegalArgumentException(
          "a run may ask for %d tokens in all, and a request may have %d"
              .formatted(MAX_OUTPUT_TOKENS, MAX_REQUEST_TOKENS));
    }
    this.target = target;
    this.load = load;
    this.stopEarly = stopEarly;
    this.listener = listener;
    listener.say("Warming up for " + load.describe());
    warmUp = alone(target, load, WARM_UPS * target.urls().size());
    List<Unloaded> measured = new ArrayList<>();
    Limits settled =
        limits.apply(() -> {
          measured.add(alone(target, load, UNLOADED_SAMPLES));
          listener.say("Unloaded: " + measured.getFirst().describe());
          return measured.getFirst();
        });
    listener.say("Limits: " + settled.describe());
    measurement =
        new Measurement(
            label,
            target.urls(),
            target.model(),
            load.describe(),
            measured.isEmpty() ? null : measured.getFirst(),
            settled,
            Goodput.of(List.of()),
            List.of());
    listener.measured(measurement);
  }

  public Measurement measurement() {
    return measurement;
  }

  /** From the rate that keeps about two requests on each server. */
  public void search(int maxRuns) {
    if (maxRuns > 0) {
      var _ = Goodput.search(2 * target.urls().size() * warmUp.rateOfOne(load), maxRuns, this::run);
    }
  }

  public Summary run(double rate) {
    Load paced = load.atRate(rate);
    int planned = paced.requests().size();
    listener.say(
        "Running at %s requests/s, for %d s or more"
            .formatted(Figures.brief(rate), paced.requests().getLast().at().toSeconds()));
    long start = System.nanoTime();
    List<Exchange.Ended> ended =
        unchecked(
            () -> new OpenLoop(target, paced, measurement.limits(), listener::say).run(stopEarly));
    Run run = Run.of(rate, planned, ended, measurement.limits(), (System.nanoTime() - start) / 1e9);
    listener.say("  %d of %d met both limits".formatted(run.summary().met(), ended.size()));
    measurement = measurement.plus(List.of(run));
    listener.measured(measurement);
    return run.summary();
  }

  private static Unloaded alone(Target target, Load load, int times) {
    return unchecked(() -> Unloaded.measure(target, load, times));
  }

  private static <T> T unchecked(Callable<T> work) {
    try {
      return work.call();
    } catch (Exception e) {
      throw new IllegalStateException(e.getMessage(), e);
    }
  }
}
