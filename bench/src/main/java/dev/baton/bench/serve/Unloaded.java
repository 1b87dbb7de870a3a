package dev.baton.bench.serve;

import dev.baton.bench.load.Limits;
import dev.baton.bench.load.Load;
import dev.baton.bench.load.Percentiles;
import dev.baton.bench.load.Request;
import dev.baton.bench.load.Result;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** The medians of a load's {@linkplain Load#probe probe} on an idle server. */
public record Unloaded(int inputTokens, double ttftMillis, double gapMillis) {
  /** No model is this fast: such events were sent together. */
  private static final double LEAST_GAP_MILLIS = 0.1;

  static Unloaded measure(Target target, Load load, int times)
      throws IOException, InterruptedException {
    Request request = load.probe();
    List<Result.Answered> answers = new ArrayList<>();
    for (int i = 0; i < times; i++) {
      answers.add(target.alone(request));
    }
    return new Unloaded(
        request.inputTokens(),
        Percentiles.of(answers.stream().mapToDouble(Result.Answered::ttftMillis)).p50(),
        Percentiles.of(
                answers.stream().flatMapToDouble(answer -> Arrays.stream(answer.gapsMillis())))
            .p50());
  }

  public Limits limits() {
    if (gapMillis < LEAST_GAP_MILLIS) {
      throw new IllegalArgumentException(
          "tokens come in bursts, as from speculation or a proxy that buffers, so there is no unloaded gap; give --ttft-limit and --gap-limit");
    }
    return Limits.fromUnloaded(ttftMillis, gapMillis);
  }

  /** At which one of the load's requests would be in flight, on average. */
  double rateOfOne(Load load) {
    double millis = ttftMillis * load.inputTokens() / inputTokens + gapMillis * load.outputTokens();
    return 1000 * load.requests().size() / millis;
  }

  String describe() {
    return String.format(
        Locale.ROOT,
        "first token in %,.1f ms for a prompt of %,d tokens, then one in %,.1f ms",
        ttftMillis,
        inputTokens,
        gapMillis);
  }
}
