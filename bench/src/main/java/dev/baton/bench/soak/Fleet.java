package dev.baton.bench.soak;

import dev.baton.protocol.Role;
import dev.baton.protocol.Wire;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** The soak's processes, and what their router says of them. */
public final class Fleet implements AutoCloseable {
  /** For a node to load its model, or to drain, on a host that the clients keep busy. */
  static final Duration PATIENCE = Duration.ofMinutes(5);

  private static final Duration POLL = Duration.ofMillis(250);

  final HttpClient http = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  final Child router;
  final List<Child> prefills;
  final List<Child> decodes;

  /** The router must list these nodes, two of each kind, and ask for no secret. */
  public Fleet(Child router, List<Child> prefills, List<Child> decodes) {
    this.router = router;
    this.prefills = prefills;
    this.decodes = decodes;
  }

  List<Child> nodes() {
    return Stream.concat(prefills.stream(), decodes.stream()).toList();
  }

  List<Child> all() {
    return Stream.concat(Stream.of(router), nodes().stream()).toList();
  }

  /** Those that are never ended, so that whatever they leak adds up. */
  List<Child> witnesses() {
    return List.of(router, prefills.getFirst(), decodes.getFirst());
  }

  void awaitReady(Child node) throws InterruptedException {
    await(node.name() + " is not ready", PATIENCE, view -> isReady(view, node));
  }

  void awaitNodes() throws InterruptedException {
    for (Child node : nodes()) {
      awaitReady(node);
    }
  }

  /** Waits until every node is ready, and every pair of them linked. */
  void awaitWhole() throws InterruptedException {
    awaitNodes();
    await(
        "not every link is open",
        PATIENCE,
        view -> openLinks(view) == (long) prefills.size() * decodes.size());
  }

  /** Waits until no node has a request, a lease, a copy, or a block that is not free or cached. */
  void awaitClean(Duration deadline) throws InterruptedException {
    await(
        "the nodes still hold something",
        deadline,
        view ->
            nodes().stream()
                .allMatch(node -> isReady(view, node) && holdsNothing(find(view, node))));
  }

  void command(Child node, String verb) throws IOException, InterruptedException {
    String route = "/admin/nodes/%s/%s".formatted(find(view(), node).path("id").asString(""), verb);
    send(request(route).POST(HttpRequest.BodyPublishers.noBody()));
  }

  /** Whether a recent request has had KV read from a decode node, and not just been offered it. */
  boolean hasMovedKv() throws IOException, InterruptedException {
    return Wire.JSON
        .readTree(send(request("/admin/requests?limit=1024")))
        .findValues("attempts")
        .stream()
        .flatMap(JsonNode::valueStream)
        .anyMatch(attempt ->
            attempt.path("prefill").asString("").startsWith(Role.DECODE.toString())
                && attempt.path("transferBytes").asLong(0) > 0);
  }

  /** The sum of the samples whose line starts so. */
  double metric(String prefix) throws IOException, InterruptedException {
    return send(request("/metrics"))
        .lines()
        .filter(line -> line.startsWith(prefix))
        .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' '))))
        .sum();
  }

  @Override
  public void close() {
    all().forEach(Child::kill);
    http.shutdownNow();
  }

  private void await(String complaint, Duration deadline, Predicate<JsonNode> condition)
      throws InterruptedException {
    Instant end = Instant.now().plus(deadline);
    for (JsonNode view = view(); !condition.test(view); view = view()) {
      if (Instant.now().isAfter(end)) {
        throw new IllegalStateException(
            "%s after %d s: %s".formatted(complaint, deadline.toSeconds(), view));
      }
      Thread.sleep(POLL);
    }
  }

  /** Empty while the router does not answer. */
  private JsonNode view() throws InterruptedException {
    all().forEach(Child::checkAlive);
    try {
      return Wire.JSON.readTree(send(request("/admin/cluster")));
    } catch (IOException e) {
      return Wire.JSON.missingNode();
    }
  }

  private HttpRequest.Builder request(String route) {
    return HttpRequest.newBuilder(router.url().resolve(route)).timeout(PATIENCE);
  }

  private String send(HttpRequest.Builder request) throws IOException, InterruptedException {
    HttpResponse<String> response =
        http.send(request.build(), HttpResponse.BodyHandlers.ofString());
    if (response.statusCode() != HttpURLConnection.HTTP_OK) {
      throw new IOException("%s answers %s".formatted(response.uri(), response.body()));
    }
    return response.body();
  }

  private static JsonNode find(JsonNode view, Child node) {
    return view.path("nodes")
        .valueStream()
        .filter(entry -> entry.path("pid").asLong(0) == node.pid())
        .findAny()
        .orElse(Wire.JSON.missingNode());
  }

  private static boolean isReady(JsonNode view, Child node) {
    return find(view, node).path("state").asString("").equals("ready");
  }

  private long openLinks(JsonNode view) {
    List<JsonNode> lenders = prefills.stream().map(node -> find(view, node).path("id")).toList();
    return view.path("links")
        .valueStream()
        .filter(link ->
            lenders.contains(link.path("from")) && link.path("state").asString().equals("open"))
        .count();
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
