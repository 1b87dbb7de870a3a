package dev.baton.bench.drain;

import static java.util.Objects.requireNonNull;

import dev.baton.bench.Patience;
import dev.baton.bench.Report;
import dev.baton.bench.Report.Row;
import dev.baton.bench.drain.RouterClient.Node;
import java.net.URI;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Runs streams on one of two decode nodes and ends that node: first with SIGTERM, so that they move
 * with their KV, and then with SIGKILL, so that they are recomputed. Each time the other node has
 * served nothing since it started.
 */
public final class DrainBench implements AutoCloseable {
  public static final String MODEL_NAME = "bench";

  private static final int STREAMS = 8;
  private static final int PROMPT_TOKENS = 256;

  /** Of a prompt and its answer: enough to outlast a trial, and within any node's pool. */
  private static final int MAX_LENGTH = 8192;

  /** Of each stream, to show its usual gap before the signal and that it goes on after the exit. */
  private static final int WATCHED_TOKENS = 16;

  private final RouterClient router;
  private final Patience patience;
  private final int maxTokens;
  private final Random random = new Random(1);

  /**
   * Over a router that serves {@link #MODEL_NAME} on two decode nodes. They must descend from this
   * process, and be restarted when they end.
   */
  public DrainBench(URI url, Patience patience, int contextLength) {
    this.patience = patience;
    router = new RouterClient(url);
    maxTokens = Math.min(MAX_LENGTH, contextLength) - PROMPT_TOKENS;
  }

  public Report run(String model) throws InterruptedException {
    List<Row> rows = new ArrayList<>(trial("SIGTERM", ProcessHandle::destroy));
    rows.addAll(trial("SIGKILL", ProcessHandle::destroyForcibly));
    return new Report(
        "%d streams of %s, with prompts of %d tokens, lose their decode node"
            .formatted(STREAMS, model, PROMPT_TOKENS),
        rows);
  }

  @Override
  public void close() {
    router.close();
  }

  private List<Row> trial(String name, Consumer<ProcessHandle> signal) throws InterruptedException {
    patience.await(
        "two idle nodes",
        () ->
            router.nodes().stream().filter(node -> node.ready() && node.running() == 0).count()
                == 2);
    List<Node> nodes =
        router.nodes().stream().sorted(Comparator.comparingLong(Node::tokensGenerated)).toList();
    router.command(nodes.getFirst(), "cordon");
    List<Arrivals> streams =
        IntStream.range(0, STREAMS).mapToObj(_ -> router.stream(request())).toList();
    router.command(nodes.getFirst(), "uncordon");
    ProcessHandle leaving =
        ProcessHandle.current()
            .descendants()
            .filter(child -> child.pid() == nodes.getLast().pid())
            .findAny()
            .orElseThrow();

    long calm = awaitTokens(streams);
    long computed = computedBy(nodes);
    long signalled = awaitTokens(streams);
    signal.accept(leaving);
    patience.await("the node's exit", () -> !leaving.isAlive());
    long exited = System.nanoTime();
    // A node that is down shows its last totals until its replacement answers.
    long byLeaving = computedBy(List.of(nodes.getLast()));
    long recovered = awaitTokens(streams);
    long recomputed = byLeaving + computedBy(List.of(nodes.getFirst())) - computed;
    streams.forEach(Arrivals::close);

    return List.of(
        new Row(name + ": longest gap before it", longestGap(streams, calm, signalled), "ms", ""),
        new Row(
            name + ": longest pause",
            longestGap(streams, signalled, recovered),
            "ms",
            "between two tokens of any stream"),
        new Row(name + ": recomputed", recomputed, "tokens", ""),
        new Row(name + ": until the node is gone", (exited - signalled) / 1e9, "s", ""));
  }

  /** With log-probabilities every token is an event, even one that has no text. */
  private Map<String, Object> request() {
    return Map.of(
        "model",
        MODEL_NAME,
        "prompt",
        random.ints(PROMPT_TOKENS, 0, 256).toArray(),
        "max_tokens",
        maxTokens,
        "temperature",
        0,
        "ignore_eos",
        true,
        "logprobs",
        0,
        "stream",
        true);
  }

  private long computedBy(List<Node> boots) {
    Map<String, Long> totals =
        router.nodes().stream().collect(Collectors.toMap(Node::id, Node::promptTokensComputed));
    return boots.stream()
        .mapToLong(boot -> requireNonNull(totals.get(boot.id()), "a node has restarted"))
        .sum();
  }

  /** Waits until every stream has gone on, and tells the time. */
  private long awaitTokens(List<Arrivals> streams) throws InterruptedException {
    long from = System.nanoTime();
    patience.await(
        "tokens", () -> streams.stream().allMatch(one -> one.countSince(from) >= WATCHED_TOKENS));
    return System.nanoTime();
  }

  private static double longestGap(List<Arrivals> streams, long from, long to) {
    return streams.stream().mapToDouble(one -> one.longestGap(from, to)).max().orElseThrow();
  }
}
