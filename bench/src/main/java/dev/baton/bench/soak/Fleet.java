package dev.baton.bench.soak;

import static dev.baton.bench.soak.Operator.entry;

import java.net.http.HttpClient;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** The soak's processes, and the states of theirs that it waits for. */
public final class Fleet implements AutoCloseable {
  /** For a node to load its model, or to drain, on a host that the clients keep busy. */
  static final Duration PATIENCE = Duration.ofMinutes(5);

  private static final Duration POLL = Duration.ofMillis(250);

  final HttpClient http = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  final Child router;
  final Child secondRouter;
  final Child prefill;
  final Child decode;
  final List<Child> flexible;

  /**
   * Both routers must list all nodes, and ask for no secret.
   *
   * @param secondRouter has {@code --disaggregate always}, so it changes roles by itself when no
   *     prefill node is left
   * @param flexible two nodes that are not pinned
   */
  public Fleet(
      Child router, Child secondRouter, Child prefill, Child decode, List<Child> flexible) {
    this.router = router;
    this.secondRouter = secondRouter;
    this.prefill = prefill;
    this.decode = decode;
    this.flexible = flexible;
  }

  Operator operator(Child ofRouter) {
    return new Operator(http, ofRouter.url());
  }

  List<Child> nodes() {
    return with(prefill, decode);
  }

  List<Child> all() {
    return with(router, secondRouter, prefill, decode);
  }

  /** Those that work and are never ended, so that whatever they leak adds up. */
  List<Child> witnesses() {
    return List.of(router, decode, flexible.getFirst());
  }

  void awaitReady(Child node) throws InterruptedException {
    await(node.name() + " is not ready", PATIENCE, POLL, view -> isReady(view, node));
  }

  void awaitNodes() throws InterruptedException {
    for (Child node : nodes()) {
      awaitReady(node);
    }
    await(
        "the second router has not found every node",
        PATIENCE,
        POLL,
        secondRouter,
        view -> nodes().stream().allMatch(node -> isReady(view, node)));
  }

  /** Waits until every node is ready, and linked to each that may lend to it in some layout. */
  void awaitWhole() throws InterruptedException {
    awaitNodes();
    await(
        "not every link is open",
        PATIENCE,
        POLL,
        view ->
            with(prefill).stream()
                .allMatch(from ->
                    with(decode).stream()
                        .allMatch(to -> from.equals(to) || isOpen(view, from, to))));
  }

  /** Waits until no node has a request, a lease, a copy, or a block that is not free or cached. */
  void awaitClean(Duration deadline) throws InterruptedException {
    await(
        "the nodes still hold something",
        deadline,
        POLL,
        view ->
            nodes().stream()
                .allMatch(node -> isReady(view, node) && holdsNothing(entry(view, node))));
  }

  /** Asks often, because what follows is timed. */
  void awaitNoStreams(Child node) throws InterruptedException {
    await(
        node.name() + " still has streams",
        PATIENCE,
        Duration.ofMillis(10),
        view -> entry(view, node).path("running").asInt(1) == 0);
  }

  @Override
  public void close() {
    all().forEach(Child::kill);
    http.shutdownNow();
  }

  private List<Child> with(Child... others) {
    return Stream.concat(Stream.of(others), flexible.stream()).toList();
  }

  private void await(
      String complaint, Duration deadline, Duration poll, Predicate<JsonNode> condition)
      throws InterruptedException {
    await(complaint, deadline, poll, router, condition);
  }

  private void await(
      String complaint,
      Duration deadline,
      Duration poll,
      Child asked,
      Predicate<JsonNode> condition)
      throws InterruptedException {
    Instant end = Instant.now().plus(deadline);
    for (JsonNode view = view(asked); !condition.test(view); view = view(asked)) {
      if (Instant.now().isAfter(end)) {
        throw new IllegalStateException(
            "%s after %d s: %s".formatted(complaint, deadline.toSeconds(), view));
      }
      Thread.sleep(poll);
    }
  }

  private JsonNode view(Child asked) throws InterruptedException {
    all().forEach(Child::checkAlive);
    return operator(asked).cluster();
  }

  private static boolean isReady(JsonNode view, Child node) {
    return entry(view, node).path("state").asString("").equals("ready");
  }

  private static boolean isOpen(JsonNode view, Child from, Child to) {
    return view.path("links")
        .valueStream()
        .anyMatch(link ->
            link.path("from").equals(entry(view, from).path("id"))
                && link.path("to").equals(entry(view, to).path("id"))
                && link.path("state").asString().equals("open"));
  }

  private static boolean holdsNothing(JsonNode node) {
    return Stream.of(
            "/running",
            "/waiting",
            "/leases",
            "/blocks/held",
            "/blocks/quarantined",
            "/transfer/signals/inUse")
        .allMatch(count -> node.requiredAt(count).asInt() == 0);
  }
}
