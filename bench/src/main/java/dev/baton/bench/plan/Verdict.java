package dev.baton.bench.plan;

import dev.baton.bench.Figures;
import dev.baton.bench.load.Summary;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Says in sentences what forecasts come to. */
record Verdict(Question question) {

  List<String> on(Forecast forecast) {
    String name = forecast.layout().describe();
    return withDoubts(
        forecast,
        forecast.passes()
            ? Stream.of("With %s the load meets the limits.".formatted(name))
            : Stream.concat(
                Stream.of(
                    "With %s the load misses the limits: %s."
                        .formatted(name, misses(forecast.summary()))),
                hopeless().stream()));
  }

  /** The best comes first. */
  List<String> among(List<Forecast> finalists, int maxNodes) {
    Forecast best = finalists.getFirst();
    String name = best.layout().describe();
    if (!best.passes()) {
      return List.of(
          "Nothing within %s meets the limits. The closest is %s: %s."
              .formatted(nodes(maxNodes), name, misses(best.summary())),
          hopeless()
              .orElse(
                  "Each request alone could mostly meet them, so raise --max-nodes or the limits."));
    }
    return withDoubts(
        best,
        Stream.concat(
            Stream.of("Recommended: %s.".formatted(name)),
            finalists.stream().skip(1).map(other -> margin(best, other, maxNodes))));
  }

  private static String margin(Forecast best, Forecast other, int maxNodes) {
    String kind = other.layout().prefill() == 0 ? "Plain replicas" : "Prefill and decode nodes";
    int nodes = best.layout().nodes();
    if (!other.passes()) {
      return "%s miss the limits even with %s.".formatted(kind, nodes(maxNodes));
    }
    if (other.layout().nodes() > nodes) {
      return "%s need %s in place of %d.".formatted(kind, nodes(other.layout().nodes()), nodes);
    }
    return other.goodput().missedAt() == null
        ? "%s need as many nodes, and neither kind missed at any rate tried.".formatted(kind)
        : "%s need as many nodes, and have %.0f%% of that goodput."
            .formatted(kind, 100 * other.goodput().rate() / best.goodput().rate());
  }

  private Optional<String> hopeless() {
    Summary alone = new Unloaded(question.node()).summary(question.load(), question.limits());
    return alone.passes()
        ? Optional.empty()
        : Optional.of(
            "More nodes cannot help. Even with each request alone on a node, %s; at p90 the first token takes %s ms and a request's p99 gap %s ms. Raise the limits or use faster nodes."
                .formatted(
                    misses(alone),
                    Figures.brief(alone.ttftMillis().p90()),
                    Figures.brief(alone.requestP99GapMillis().p90())));
  }

  private List<String> withDoubts(Forecast forecast, Stream<String> sentences) {
    Summary run = forecast.summary();
    double rate = Math.max(run.rate(), forecast.goodput().rate());
    return Stream.concat(sentences, run.tooShortFor(rate).stream()).toList();
  }

  private static String misses(Summary run) {
    Map<String, Integer> counts = new LinkedHashMap<>();
    counts.put("with a late first token", run.slowFirstToken());
    counts.put("with long gaps", run.slowGaps());
    counts.putAll(run.failures());
    return counts.entrySet().stream()
        .filter(count -> count.getValue() > 0)
        .map(count -> count.getValue() + " " + count.getKey())
        .collect(
            Collectors.joining(
                ", ",
                "%d of %d requests miss (".formatted(run.requests() - run.met(), run.requests()),
                ")"));
  }

  private static String nodes(int count) {
    return count == 1 ? "1 node" : count + " nodes";
  }
}
