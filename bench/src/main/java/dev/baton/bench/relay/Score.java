package dev.baton.bench.relay;

import dev.baton.bench.Report;
import dev.baton.bench.Samples;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** One router's figures for one workload, over all rounds. */
final class Score {
  private final RunningRouter router;
  private final Workload workload;
  private final List<RunningRouter.Lap> requests = new ArrayList<>();
  private final List<RunningRouter.Lap> paced = new ArrayList<>();
  private final List<RunningRouter.Lap> instant = new ArrayList<>();

  Score(RunningRouter router, Workload workload) {
    this.router = router;
    this.workload = workload;
  }

  void addRound() throws IOException, InterruptedException {
    router.run(workload.settle());
    requests.add(router.run(workload.requests()));
    paced.add(router.run(workload.paced()));
    instant.add(router.run(workload.instant()));
  }

  /** Takes the latencies of the same requests with no router. */
  List<Report.Row> rows(Samples direct) throws IOException {
    Samples routed =
        new Samples(requests.stream().flatMapToDouble(lap -> Arrays.stream(lap.millis())));
    return List.of(
        row("requests", rate(requests, 1), "/CPU-s"),
        row("paced events", rate(paced, workload.paced().answerTokens()) / 1000, "thousand/CPU-s"),
        row(
            "instant events",
            rate(instant, workload.instant().answerTokens()) / 1000,
            "thousand/CPU-s"),
        row("added latency, p50", routed.percentile(50) - direct.percentile(50), "ms"),
        row("added latency, p99", routed.percentile(99) - direct.percentile(99), "ms"),
        row("peak resident", router.peakResidentMib(), "MiB"));
  }

  private static double rate(List<RunningRouter.Lap> laps, int perChat) {
    return laps.stream().mapToDouble(lap -> lap.millis().length * perChat).sum()
        / laps.stream().mapToDouble(RunningRouter.Lap::cpuSeconds).sum();
  }

  private Report.Row row(String figure, double value, String unit) {
    String name =
        String.format(
            Locale.ROOT, "%,d tokens, %s, %s", workload.promptTokens(), figure, router.name);
    return new Report.Row(name, value, unit, "");
  }
}
