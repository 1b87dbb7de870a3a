package dev.baton.bench.layouts;

import dev.baton.bench.Figures;
import dev.baton.bench.load.Limits;
import dev.baton.bench.load.Load;
import dev.baton.bench.load.OfferedLoad;
import dev.baton.bench.plan.Simulator;
import dev.baton.bench.steps.NodeProfile;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.DoubleFunction;

/** One row of the comparison: a model, its traffic and their limits. */
public record Scenario(
    NodeProfile node, String traffic, DoubleFunction<OfferedLoad> load, Limits limits) {
  static final String AZURE = "Azure";

  private static final double CHAT_TTFT_MILLIS = 1000;

  /** Alone on a card, its longest prompts take about this long. */
  private static final double MOONCAKE_TTFT_MILLIS = 5000;

  public static Scenario azure(NodeProfile node, Load trace, double gapMillis) {
    return of(node, AZURE, trace, new Limits(CHAT_TTFT_MILLIS, gapMillis));
  }

  public static Scenario mooncake(NodeProfile node, Load trace, double gapMillis) {
    return of(node, "Mooncake", trace, new Limits(MOONCAKE_TTFT_MILLIS, gapMillis));
  }

  public static Scenario swing(NodeProfile node, double gapMillis) {
    return new Scenario(
        node,
        "swing",
        new SwingingLoad(node, gapMillis)::at,
        new Limits(CHAT_TTFT_MILLIS, gapMillis));
  }

  /** Only a shape is simulated, so only its pool bounds a request. Longer ones are left out. */
  private static Scenario of(NodeProfile measured, String traffic, Load trace, Limits limits) {
    NodeProfile node = measured.withMaxModelLen(Math.toIntExact(trace.longest()));
    int longest = node.sizes().longestRequest();
    Load fitting =
        new Load(
            trace.requests().stream()
                .filter(one -> one.inputTokens() + one.outputTokens() <= longest)
                .toList());
    return new Scenario(node, traffic, rate -> OfferedLoad.sustained(fitting, rate), limits);
  }

  public String name() {
    return "%s, %s, %s ms".formatted(model(), traffic, Figures.brief(limits.gapMillis()));
  }

  String model() {
    return List.of(node.subject().model().split("/")).getLast();
  }

  public Simulator simulator(double linkGbPerSecond, Consumer<String> progress) {
    return new Simulator(node, linkGbPerSecond, load, limits, progress);
  }
}
