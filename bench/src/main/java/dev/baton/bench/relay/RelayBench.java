package dev.baton.bench.relay;

import dev.baton.bench.Report;
import dev.baton.bench.Samples;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/**
 * What a router of vLLM and SGLang workers costs. All routers share one core and take turns at the
 * same loads, and the clients and workers have the other cores.
 */
public final class RelayBench {
  public static final int ROUNDS = 3;

  private static final int WARM_UP_ROUNDS = 2;

  private final List<RunningRouter> routers = new ArrayList<>();
  private final List<Report.Row> rows = new ArrayList<>();
  private final int rounds;
  private final Consumer<String> progress;

  private RelayBench(int rounds, Consumer<String> progress) {
    this.rounds = rounds;
    this.progress = progress;
  }

  /** Measures these, and those of the two peers that are on the PATH. */
  public static Report run(
      List<Entrant> own,
      Function<List<String>, ProcessBuilder> launcher,
      int rounds,
      Consumer<String> progress)
      throws IOException, InterruptedException {
    List<Entrant> peers = Entrant.peers();
    List<Entrant> entrants = Stream.concat(own.stream(), peers.stream()).toList();
    return new Report(
        "routers of instant workers on one core"
            + (peers.isEmpty()
                ? " (pip install vllm-router sglang-router to compare with them)"
                : ""),
        new RelayBench(rounds, progress).measure(entrants, launcher));
  }

  private List<Report.Row> measure(
      List<Entrant> entrants, Function<List<String>, ProcessBuilder> launcher)
      throws IOException, InterruptedException {
    try (Cores cores = new Cores();
        Workers workers = new Workers()) {
      for (Entrant entrant : entrants) {
        routers.add(new RunningRouter(entrant, workers, launcher.compose(cores::onRoutersCore)));
        routers.getLast().awaitReady();
      }
      for (Workload workload : Workload.ALL) {
        warmUp(workload);
        compare(workload, workers);
      }
      return rows;
    } finally {
      for (RunningRouter router : routers) {
        router.close();
      }
    }
  }

  private void warmUp(Workload workload) throws IOException, InterruptedException {
    for (RunningRouter router : routers) {
      announce(workload, "warming " + router.name);
      for (int round = 0; round < WARM_UP_ROUNDS; round++) {
        for (Load load : List.of(workload.paced(), workload.instant(), workload.rush())) {
          router.run(load);
        }
      }
    }
  }

  private void compare(Workload workload, Workers workers)
      throws IOException, InterruptedException {
    List<Score> scores = routers.stream().map(router -> new Score(router, workload)).toList();
    List<Score> order = new ArrayList<>(scores);
    DoubleStream.Builder unrouted = DoubleStream.builder();
    for (int round = 1; round <= rounds; round++) {
      announce(workload, "round " + round);
      Arrays.stream(workload.requests().send(workers.decodeUrls().getFirst())).forEach(unrouted);
      for (Score score : order) {
        score.addRound();
      }
      Collections.rotate(order, 1);
    }
    report(workload, scores, new Samples(unrouted.build()));
  }

  /** Figure by figure, so that the routers stand beside each other. */
  private void report(Workload workload, List<Score> scores, Samples direct) throws IOException {
    rows.add(
        new Report.Row(
            String.format(
                Locale.ROOT, "%,d tokens, latency with no router, p99", workload.promptTokens()),
            direct.percentile(99),
            "ms",
            String.format(Locale.ROOT, "median %.2f", direct.percentile(50))));
    List<List<Report.Row>> columns = new ArrayList<>();
    for (Score score : scores) {
      columns.add(score.rows(direct));
    }
    for (int figure = 0; figure < columns.getFirst().size(); figure++) {
      for (List<Report.Row> column : columns) {
        rows.add(column.get(figure));
      }
    }
  }

  private void announce(Workload workload, String step) {
    progress.accept(
        String.format(Locale.ROOT, "prompts of %,d tokens: %s", workload.promptTokens(), step));
  }
}
