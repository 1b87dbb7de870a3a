package dev.baton.bench.handoff;

import dev.baton.bench.Patience;
import dev.baton.bench.Report.Row;
import dev.baton.bench.Samples;
import dev.baton.bench.load.Request;
import dev.baton.bench.load.Result;
import dev.baton.bench.serve.Server;
import dev.baton.bench.serve.Target;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/** Times a new cluster's first hand-offs, and then the first gap of streams that join others. */
public final class HandoffBench {
  private static final int FIRST_HANDOFFS = 5;
  private static final int TIMED_STREAMS = 40;
  private static final int TIMED_TOKENS = 12;
  private static final int BACKGROUND_PROMPT_TOKENS = 16;
  private static final int MAX_BACKGROUND_TOKENS = 4096;

  private final Server router;
  private final Patience patience;
  private final HandoffPlan plan;
  private final Target target;
  private final Random random = new Random(1);
  private long spans;

  /** Waits for a router with one prefill and one decode node, which disaggregates every request. */
  public HandoffBench(Server router, Patience patience, HandoffPlan plan)
      throws IOException, InterruptedException {
    this.router = router;
    this.patience = patience;
    this.plan = plan;
    linkAfter(0);
    target = new Target(List.of(router), null, Patience.LIMIT);
  }

  /** It must come first. {@code reference} is the same path's rate in {@code bench transfer}. */
  public List<Row> firstHandoffs(Row reference) throws IOException, InterruptedException {
    LinkView before = linkAfter(0);
    List<LinkView> after = new ArrayList<>();
    while (after.size() < FIRST_HANDOFFS) {
      target.alone(requests(1, plan.promptTokens(), 2).getFirst(), 0);
      after.add(linkAfter(after.size() + 1));
    }
    String size =
        String.format(
            Locale.ROOT,
            "%,.0f MiB each, %s",
            after.getLast().mibEachSince(before),
            before.route());
    double rate = after.getLast().gbPerSecond();
    return List.of(
        reference,
        new Row("the first hand-off", after.getFirst().gbPerSecond(), "GB/s", ""),
        new Row("the first " + FIRST_HANDOFFS + " together", rate, "GB/s", size),
        new Row("  against bench transfer", rate / reference.value(), "x", ""),
        Row.median("their tail", after.stream().mapToDouble(LinkView::tailMillis).toArray(), "ms"));
  }

  public List<Row> gaps(int contextLength) throws IOException, InterruptedException {
    List<Request> timed = requests(TIMED_STREAMS, plan.shortPromptTokens(), TIMED_TOKENS);
    int length = Math.min(MAX_BACKGROUND_TOKENS, contextLength - BACKGROUND_PROMPT_TOKENS);
    List<Result.Answered> answers = new ArrayList<>();
    ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();
    try {
      List<Future<Void>> others =
          Stream.generate(() -> request(BACKGROUND_PROMPT_TOKENS, length))
              .limit(plan.streams())
              .map(request -> threads.<Void>submit(() -> repeat(request)))
              .toList();
      LinkView before = linkAfter(FIRST_HANDOFFS + plan.streams());
      for (Request request : timed) {
        answers.add(target.alone(request, 0));
        // Or each would come at the same moment of a step.
        Thread.sleep(Duration.ofNanos((long) (1e6 * random.nextDouble() * stepMillis(answers))));
      }
      for (Future<Void> other : others) {
        if (other.isDone()) {
          throw new IOException(other.exceptionNow().getMessage(), other.exceptionNow());
        }
      }
      return rows(answers, linkAfter(before.handoffs() + TIMED_STREAMS).mibEachSince(before));
    } finally {
      threads.shutdownNow();
    }
  }

  private List<Row> rows(List<Result.Answered> answers, double mibEach) {
    Samples first = new Samples(answers.stream().flatMapToDouble(each -> gaps(each).limit(1)));
    double step = stepMillis(answers);
    String setting =
        String.format(
            Locale.ROOT,
            "%d requests of %,.1f MiB each, beside %d streams",
            answers.size(),
            mibEach,
            plan.streams());
    return List.of(
        Row.median(
            "first token",
            answers.stream().mapToDouble(Result.Answered::ttftMillis).toArray(),
            "ms"),
        new Row("later gaps, median", step, "ms", setting),
        new Row("first gap, median", first.percentile(50), "ms", ""),
        new Row("  against later gaps", first.percentile(50) / step, "x", ""),
        new Row("first gap, p90", first.percentile(90), "ms", ""));
  }

  private Void repeat(Request request) throws IOException, InterruptedException {
    while (true) {
      target.alone(request);
    }
  }

  private List<Request> requests(int count, int promptTokens, int outputTokens) throws IOException {
    List<Request> requests =
        Stream.generate(() -> request(promptTokens, outputTokens)).limit(count).toList();
    if (plan.cached()) {
      for (Request request : requests) {
        target.score(request, 0);
      }
    }
    return requests;
  }

  private Request request(int promptTokens, int outputTokens) {
    return new Request(
        Duration.ZERO, List.of(new Request.Span(spans++, promptTokens)), outputTokens);
  }

  /** The router hears of a hand-off only with the node's next status. */
  private LinkView linkAfter(long handoffs) throws InterruptedException {
    patience.await(
        "a link with " + handoffs + " hand-offs",
        () -> LinkView.of(router).filter(link -> link.handoffs() >= handoffs).isPresent());
    return LinkView.of(router).orElseThrow(() -> new IllegalStateException("the link has ended"));
  }

  private static double stepMillis(List<Result.Answered> answers) {
    return new Samples(answers.stream().flatMapToDouble(each -> gaps(each).skip(1))).percentile(50);
  }

  private static DoubleStream gaps(Result.Answered answer) {
    if (answer.gapsMillis().length < 2) {
      throw new IllegalStateException(
          "an answer's tokens had no text, and so no events; use a tokenizer that has all the model's ids");
    }
    return Arrays.stream(answer.gapsMillis());
  }
}
