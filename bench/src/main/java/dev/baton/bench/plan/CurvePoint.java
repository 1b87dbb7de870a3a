package dev.baton.bench.plan;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.baton.routing.placement.Disaggregation;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** The goodput of so many nodes at one gap limit, as replicas and in their best split. */
public record CurvePoint(double gapMillis, Winner replicas, Winner split) {
  /** Goodput is about this share of a layout's calculated capacity. It only starts the search. */
  private static final double USUAL_SHARE = 0.8;

  /** Tries every split of two nodes or more, under each of the modes. */
  public static CurvePoint of(
      Simulator simulator, Contest contest, int nodes, List<Disaggregation> modes) {
    double gapMillis = simulator.limits().gapMillis();
    int cap = simulator.node().sizes().maxNumBatchedTokens();
    CardTime time = CardTime.of(simulator.node(), simulator.load().apply(1).load(), gapMillis);
    List<Layout> splits =
        IntStream.range(1, nodes)
            .boxed()
            .flatMap(prefill ->
                modes.stream().map(mode -> new Layout(prefill, nodes - prefill, mode, cap)))
            .sorted(Comparator.comparingDouble(split -> -time.capacity(split)))
            .toList();
    Winner split = contest.among(splits, USUAL_SHARE * time.capacity(splits.getFirst()));
    Layout replicas = Layout.replicas(nodes, cap);
    double guess = split.rate() > 0 ? split.rate() : USUAL_SHARE * time.capacity(replicas);
    return new CurvePoint(gapMillis, contest.among(List.of(replicas), guess), split);
  }

  /** What the limit promises: a stream is at least this fast in 99% of its gaps. */
  @JsonProperty
  public double tokensPerSecondPerUser() {
    return 1e3 / gapMillis;
  }

  /** Replicas win a draw, being simpler. */
  public Winner best() {
    return split.rate() > replicas.rate() ? split : replicas;
  }
}
