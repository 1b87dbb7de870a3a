package dev.baton.bench.plan;

import dev.baton.bench.load.Limits;
import dev.baton.bench.load.Load;
import dev.baton.bench.load.Request;
import dev.baton.bench.load.Result;
import dev.baton.bench.load.Summary;
import dev.baton.bench.steps.NodeProfile;
import dev.baton.protocol.cost.PassShape;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** What requests take with a node to themselves. No number of nodes does better. */
public record Unloaded(NodeProfile node) {
  /** The limits that {@code bench serve} would derive from an idle node. */
  public Limits limits(Load load) {
    Question.requireFit(load, node.sizes());
    Request probe = load.probe();
    return Limits.fromUnloaded(
        ttftMillis(probe, 0), gapMillis(probe.inputTokens() + probe.outputTokens() / 2));
  }

  /** With every prefix that an earlier request had in the cache. */
  Summary summary(Load load, Limits limits) {
    Set<Long> seen = new HashSet<>();
    List<Result> results = new ArrayList<>();
    for (Request request : load.requests()) {
      int shared =
          request.spans().stream()
              .takeWhile(span -> span.tokens() == 0 || seen.contains(span.id()))
              .mapToInt(Request.Span::tokens)
              .sum();
      request.spans().forEach(span -> seen.add(span.id()));
      double[] gaps =
          IntStream.range(1, request.outputTokens())
              .mapToDouble(i -> gapMillis(request.inputTokens() + i))
              .toArray();
      results.add(
          new Result.Answered(
              ttftMillis(request, Math.min(shared, request.inputTokens() - 1)), gaps));
    }
    return Summary.of(0, results, limits);
  }

  private double ttftMillis(Request request, int cached) {
    int end = request.inputTokens();
    int chunk = node.sizes().maxNumBatchedTokens();
    double millis = 0;
    for (int from = cached; from < end; from += chunk) {
      int to = Math.min(end, from + chunk);
      millis +=
          node.times()
              .millis(new PassShape(0, 0, List.of(new PassShape.Chunk(from, to, to == end))));
    }
    return millis;
  }

  private double gapMillis(int length) {
    return node.times().stepMillis(1, length);
  }
}
