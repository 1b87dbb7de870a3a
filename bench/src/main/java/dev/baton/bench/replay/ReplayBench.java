package dev.baton.bench.replay;

import dev.baton.bench.Report;
import dev.baton.bench.Samples;
import dev.baton.bench.load.Load;
import dev.baton.bench.load.Trace;
import dev.baton.bench.sim.Arrival;
import dev.baton.bench.sim.Ending;
import dev.baton.bench.sim.Fleet;
import dev.baton.bench.sim.Outcome;
import dev.baton.bench.sim.Simulation;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Pattern;

/** Replays a trace in the simulation, once for each way to place requests. */
public final class ReplayBench {
  private static final int BLOCK_SIZE = 64;
  private static final int MAX_BATCH_TOKENS = 4096;
  private static final int MAX_SEQUENCES = 128;

  /**
   * The cluster and the load.
   *
   * @param cacheTokens the pool of each node
   * @param speed how many times faster than in the trace the requests come
   */
  public record Setup(int prefills, int decodes, int cacheTokens, double speed) {
    public Setup {
      if (prefills < 1 || decodes < 1 || cacheTokens < BLOCK_SIZE || !(speed > 0)) {
        throw new IllegalArgumentException(
            "a replay needs a node of each role, a cache of %d tokens or more and a speed above 0"
                .formatted(BLOCK_SIZE));
      }
    }
  }

  private ReplayBench() {}

  /** Tells {@code progress} the name of each contender that {@code only} finds, as it starts. */
  public static Report run(Path file, Setup setup, Pattern only, Consumer<String> progress)
      throws IOException {
    Load trace = Trace.read(file);
    Fleet fleet = fleet(setup, trace);
    PooledCache pool =
        new PooledCache((long) setup.prefills() * fleet.prefill().blocks(), BLOCK_SIZE);
    long pooled = trace.requests().stream().mapToLong(pool::serve).sum();
    List<Report.Row> rows = new ArrayList<>();
    rows.add(
        new Report.Row(
            "one pooled cache: hit rate",
            100.0 * pooled / trace.inputTokens(),
            "%",
            "as large as the prefill nodes' together"));
    for (Contender contender : Contender.ALL) {
      if (only.matcher(contender.name()).find()) {
        progress.accept(contender.name());
        List<Outcome> outcomes =
            Simulation.replay(fleet, contender.policy(), Arrival.of(trace.faster(setup.speed())));
        rows.addAll(rows(contender.name(), outcomes, trace));
      }
    }
    return new Report(
        String.format(
            Locale.ROOT,
            "Simulated: %,d requests at %s times their rate, on %d prefill and %d decode nodes of %,d tokens",
            trace.requests().size(),
            setup.speed(),
            setup.prefills(),
            setup.decodes(),
            setup.cacheTokens()),
        rows);
  }

  private static Fleet fleet(Setup setup, Load trace) {
    int blocks = setup.cacheTokens() / BLOCK_SIZE;
    int tokens = blocks * BLOCK_SIZE;
    if (trace.longest() > tokens) {
      throw new IllegalArgumentException(
          "the trace has a request of %d tokens, and a node holds %d"
              .formatted(trace.longest(), tokens));
    }
    return new Fleet(
        new Fleet.Nodes(setup.prefills(), blocks, MAX_BATCH_TOKENS, MAX_SEQUENCES),
        new Fleet.Nodes(setup.decodes(), blocks, MAX_BATCH_TOKENS, MAX_SEQUENCES),
        BLOCK_SIZE,
        (long) BLOCK_SIZE * LlamaOnH200.KV_BYTES_PER_TOKEN,
        (int) trace.longest(),
        LlamaOnH200.COSTS);
  }

  private static List<Report.Row> rows(String name, List<Outcome> outcomes, Load trace) {
    long cached = outcomes.stream().mapToLong(Outcome::cachedTokens).sum();
    long refused = outcomes.stream().filter(outcome -> outcome.ending() != Ending.FINISHED).count();
    Samples first = millis(outcomes, Outcome::timeToFirstToken);
    String note = refused == 0 ? "" : refused + " requests were refused, and count until then";
    return List.of(
        new Report.Row(name + ": hit rate", 100.0 * cached / trace.inputTokens(), "%", ""),
        new Report.Row(name + ": first token, mean", first.mean(), "ms", ""),
        new Report.Row(name + ": first token, p99", first.percentile(99), "ms", note),
        new Report.Row(
            name + ": longest pause, p99",
            millis(outcomes, Outcome::longestGap).percentile(99),
            "ms",
            ""));
  }

  private static Samples millis(List<Outcome> outcomes, Function<Outcome, Duration> time) {
    return new Samples(
        outcomes.stream().map(time).mapToDouble(duration -> duration.toNanos() / 1e6));
  }
}
