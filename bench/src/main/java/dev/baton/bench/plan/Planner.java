package dev.baton.bench.plan;

import dev.baton.bench.load.Goodput;
import dev.baton.bench.load.OfferedLoad;
import dev.baton.bench.load.Summary;
import dev.baton.routing.placement.Disaggregation;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Answers a question: with the best layout of each kind, or with a forecast for a given one. */
public final class Planner {
  /** Of each search for a layout's goodput. */
  private static final int MAX_RATES = 10;

  /** For a cluster that starts as replicas to choose its layout. */
  private static final Duration SETTLING = Duration.ofSeconds(30);

  private record Trial(Layout layout, double rate) {}

  private final Question question;
  private final Consumer<String> progress;
  private final Map<Trial, Summary> summaries = new HashMap<>();
  private final Map<Layout, Boolean> verdicts = new HashMap<>();

  /** Tells {@code progress} of each simulation as it ends. */
  public Planner(Question question, Consumer<String> progress) {
    this.question = question;
    this.progress = progress;
  }

  public Plan predict(Layout layout) {
    Forecast forecast = forecast(layout);
    return Plan.of(question, List.of(forecast), layout, new Verdict(question).on(forecast));
  }

  /**
   * Compares the fewest plain replicas with the fewest prefill and decode nodes.
   *
   * @param onlyMode if given, the one way in which routers use prefill nodes
   */
  public Plan recommend(int maxNodes, @Nullable Disaggregation onlyMode) {
    if (maxNodes < 1 || maxNodes > Layout.MAX_NODES) {
      throw new IllegalArgumentException("--max-nodes must be from 1 to " + Layout.MAX_NODES);
    }
    Search search = new Search(maxNodes, this::passes);
    List<Forecast> finalists = new ArrayList<>(List.of(replicas(search)));
    if (maxNodes > 1 && onlyMode != Disaggregation.NEVER) {
      finalists.add(split(search, Layout.splitModes(onlyMode)));
    }
    finalists.sort(Forecast.BEST_FIRST); // replicas win a draw, being simpler
    Forecast best = finalists.getFirst();
    return Plan.of(
        question,
        finalists,
        best.passes() ? best.layout() : null,
        new Verdict(question).among(finalists, maxNodes));
  }

  private Forecast replicas(Search search) {
    int cap = question.node().sizes().maxNumBatchedTokens();
    return forecast(search.replicas(cap).orElseGet(() -> Layout.replicas(search.maxNodes(), cap)));
  }

  private Forecast split(Search search, List<Disaggregation> modes) {
    int cap = question.node().sizes().maxNumBatchedTokens();
    List<Layout> found = modes.stream().flatMap(mode -> search.splits(mode, cap).stream()).toList();
    if (!found.isEmpty()) {
      return best(found);
    }
    int nodes = search.maxNodes();
    return closest(
        IntStream.of(nodes / 4, nodes / 2, 3 * nodes / 4)
            .mapToObj(share -> Math.max(1, share))
            .flatMap(prefill ->
                modes.stream().map(mode -> new Layout(prefill, nodes - prefill, mode, cap))));
  }

  /** Of the smallest, the one with most goodput. One run shows whether a rival is worth a sweep. */
  private Forecast best(List<Layout> passing) {
    List<Layout> sorted =
        passing.stream()
            .sorted(
                Comparator.comparingInt(Layout::nodes)
                    .thenComparingInt(layout -> -run(layout).met()))
            .toList();
    Forecast best = forecast(sorted.getFirst());
    for (Layout rival : sorted) {
      Double bar = best.goodput().missedAt();
      if (rival.nodes() == best.layout().nodes()
          && bar != null
          && simulator(rival).passes(rival, bar)) {
        best = Stream.of(best, forecast(rival)).min(Forecast.BEST_FIRST).orElseThrow();
      }
    }
    return best;
  }

  private Forecast closest(Stream<Layout> layouts) {
    return forecast(
        layouts.max(Comparator.comparingInt(layout -> run(layout).met())).orElseThrow());
  }

  private Forecast forecast(Layout layout) {
    List<Summary> sweep = Goodput.search(question.rate(), MAX_RATES, rate -> run(layout, rate));
    return new Forecast(layout, run(layout), Goodput.of(sweep), sweep);
  }

  private Summary run(Layout layout) {
    return run(layout, question.rate());
  }

  private Summary run(Layout layout, double rate) {
    return summaries.computeIfAbsent(
        new Trial(layout, rate), _ -> simulator(layout).run(layout, rate));
  }

  private boolean passes(Layout layout) {
    return verdicts.computeIfAbsent(layout, _ -> simulator(layout).passes(layout, question.rate()));
  }

  private Simulator simulator(Layout layout) {
    return question.simulator(
        rate ->
            layout.unpinned()
                ? OfferedLoad.after(SETTLING, question.load(), rate)
                : OfferedLoad.whole(question.load(), rate),
        question.limits(),
        progress);
  }
}
