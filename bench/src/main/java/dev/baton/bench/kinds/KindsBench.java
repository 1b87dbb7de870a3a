package dev.baton.bench.kinds;

import static dev.baton.bench.kinds.RequestKind.PLAIN;

import dev.baton.bench.Report;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * Times each kind of request in all streams and in one, between two plain runs. The plain kind is
 * timed that way too, and so shows the noise.
 */
public final class KindsBench {
  private final Map<Figure, List<Double>> samples = new LinkedHashMap<>();
  private final Subject subject;
  private final KindsPlan plan;
  private long nextSeed;

  private record Figure(String name, String unit) {}

  private KindsBench(Subject subject, KindsPlan plan) {
    this.subject = subject;
    this.plan = plan;
  }

  /** {@code notices} hears of each case that is left out. */
  public static Report run(String title, Subject subject, KindsPlan plan, Consumer<String> notices)
      throws IOException {
    KindsBench bench = new KindsBench(subject, plan);
    bench.measureStreams(
        plan.kinds().stream()
            .filter(kind -> isClear(kind.name(), subject.obstacle(kind), notices))
            .toList());
    for (int tokens : plan.promptTokens()) {
      if (isClear("scoring " + tokens + " tokens", subject.obstacle(tokens), notices)) {
        bench.measureScoring(tokens);
      }
    }
    return new Report(
        "Kinds of request: %s, %d streams of %d tokens"
            .formatted(title, plan.streams(), plan.answerTokens()),
        bench.rows());
  }

  private static boolean isClear(String name, Optional<String> obstacle, Consumer<String> notices) {
    obstacle.ifPresent(reason -> notices.accept("Left out " + name + ": " + reason));
    return obstacle.isEmpty();
  }

  private void measureStreams(List<RequestKind> kinds) throws IOException {
    if (kinds.isEmpty()) {
      return;
    }
    for (RequestKind kind : kinds) {
      stream(kind, plan.streams()); // to warm up
    }
    double before = plainRate();
    for (int round = 0; round < plan.rounds(); round++) {
      for (RequestKind kind : kinds) {
        double inAll = Progress.tokensPerSecond(stream(kind, plan.streams()));
        double inOne = Progress.tokensPerSecond(stream(kind, 1));
        double after = plainRate();
        add(kind.name() + ", in all", "of plain", 2 * inAll / (before + after));
        add(kind.name() + ", in one", "of plain", 2 * inOne / (before + after));
        before = after;
      }
    }
  }

  private double plainRate() throws IOException {
    double rate = Progress.tokensPerSecond(stream(PLAIN, 0));
    add("the plain rate", "tokens/s", rate);
    return rate;
  }

  /** No seed is used twice, so that answers keep meeting states of a grammar that are new. */
  private List<Progress> stream(RequestKind kind, int count) throws IOException {
    List<RequestKind> kinds =
        IntStream.range(0, plan.streams()).mapToObj(i -> i < count ? kind : PLAIN).toList();
    List<Progress> streams = subject.stream(kinds, plan.answerTokens(), nextSeed);
    nextSeed += kinds.size();
    for (Progress stream : streams) {
      if (stream.tokens() < plan.answerTokens()) {
        throw new IllegalStateException(
            "with %s, an answer had %d tokens in place of %d"
                .formatted(kind.name(), stream.tokens(), plan.answerTokens()));
      }
    }
    return streams;
  }

  private void measureScoring(int tokens) throws IOException {
    subject.promptMillis(tokens, true); // to warm up
    for (int round = 0; round < plan.rounds(); round++) {
      double plain = subject.promptMillis(tokens, false);
      double scored = subject.promptMillis(tokens, true);
      add("a plain prompt of " + tokens + " tokens", "ms", plain);
      add("scoring " + tokens + " tokens", "times that", scored / plain);
    }
  }

  private void add(String name, String unit, double value) {
    samples.computeIfAbsent(new Figure(name, unit), _ -> new ArrayList<>()).add(value);
  }

  private List<Report.Row> rows() {
    List<Report.Row> rows = new ArrayList<>();
    samples.forEach((figure, values) -> {
      double[] each = values.stream().mapToDouble(Double::doubleValue).toArray();
      rows.add(Report.Row.median(figure.name(), each, figure.unit()));
    });
    return rows;
  }
}
