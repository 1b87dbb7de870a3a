package dev.baton.bench.plan;

import dev.baton.bench.load.Goodput;
import dev.baton.bench.load.OfferedLoad;
import dev.baton.bench.load.Summary;
import dev.baton.bench.steps.NodeProfile;
import dev.baton.routing.placement.Disaggregation;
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

  private record Trial(Layout layout, double rate) {}

  private final Map<Trial, Summary> done = new HashMap<>();
  private final Question question;
  private final Simulator simulator;

  /** Tells {@code progress} of each simulation as it ends. */
  public Planner(Question question, Consumer<String> progress) {
    this.question = question;
    simulator =
        new Simulator(
            question.node(),
            question.linkGbPerSecond(),
            rate -> OfferedLoad.whole(question.load(), rate),
            question.limits(),
            progress);
  }

  public Plan predict(Layout layout) {
    Forecast forecast = forecast(layout);
    return Plan.of(question, List.of(forecast), layout, new Verdict(question).on(forecast));
  }

  /**
   * Compares the fewest plain replicas with the fewest prefill and decode nodes.
   *
   * @param onlyMode if given, the one way in which routers use prefill nodes
   * @param chunks the sizes to try for plain replicas
   */
  public Plan recommend(int maxNodes, @Nullable Disaggregation onlyMode, List<Integer> chunks) {
    if (maxNodes < 1 || maxNodes > Layout.MAX_NODES) {
      throw new IllegalArgumentException("--max-nodes must be from 1 to " + Layout.MAX_NODES);
    }
    Search search = new Search(maxNodes, layout -> run(layout).passes());
    List<Forecast> finalists = new ArrayList<>(List.of(replicas(search, chunks)));
    if (maxNodes > 1 && onlyMode != Disaggregation.NEVER) {
      finalists.add(
          split(
              search,
              onlyMode != null
                  ? List.of(onlyMode)
                  : List.of(Disaggregation.AUTO, Disaggregation.ALWAYS)));
    }
    finalists.sort(Forecast.BEST_FIRST); // replicas win a draw, being simpler
    Forecast best = finalists.getFirst();
    return Plan.of(
        question,
        finalists,
        best.passes() ? best.layout() : null,
        new Verdict(question).among(finalists, maxNodes));
  }

  /** The powers of two from a sixteenth of a node's default to twice it. */
  public static List<Integer> usualChunks(NodeProfile.Sizes sizes) {
    int usual = sizes.maxNumBatchedTokens();
    return IntStream.iterate(
            Math.ceilDiv(usual, 16), chunk -> chunk <= 2L * usual, chunk -> 2 * chunk)
        .boxed()
        .toList();
  }

  private Forecast replicas(Search search, List<Integer> chunks) {
    List<Layout> found = search.replicas(chunks);
    return found.isEmpty()
        ? closest(chunks.stream().map(chunk -> Layout.replicas(search.maxNodes(), chunk)))
        : best(found);
  }

  private Forecast split(Search search, List<Disaggregation> modes) {
    int chunk = question.node().sizes().maxNumBatchedTokens();
    List<Layout> found =
        modes.stream().flatMap(mode -> search.splits(mode, chunk).stream()).toList();
    if (!found.isEmpty()) {
      return best(found);
    }
    int nodes = search.maxNodes();
    return closest(
        IntStream.of(nodes / 4, nodes / 2, 3 * nodes / 4)
            .mapToObj(share -> Math.max(1, share))
            .flatMap(prefill ->
                modes.stream().map(mode -> new Layout(prefill, nodes - prefill, mode, chunk))));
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
      if (rival.nodes() == best.layout().nodes() && bar != null && simulator.passes(rival, bar)) {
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
    return done.computeIfAbsent(new Trial(layout, rate), _ -> simulator.run(layout, rate));
  }
}
