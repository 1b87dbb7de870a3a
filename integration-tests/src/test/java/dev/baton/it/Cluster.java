package dev.baton.it;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.baton.bench.soak.Reception;
import dev.baton.protocol.Wire;
import dev.baton.protocol.metrics.Samples;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** A running {@code baton up} or {@code baton router}, seen as its user sees it. */
final class Cluster implements AutoCloseable {
  static final Duration PATIENCE = Duration.ofMinutes(2);
  static final HttpClient HTTP =
      HttpClient.newBuilder()
          .version(HttpClient.Version.HTTP_1_1)
          .sslContext(Installation.TRUST.tls())
          .build();

  private static final Pattern ANNOUNCEMENT = Pattern.compile("Baton serves .* at (http\\S+)\n");

  final Process supervisor;
  final URI url;
  private final Path log;
  private final ProcessBuilder command;

  static Cluster up(String... flags) throws IOException {
    return up(Map.of(), flags);
  }

  static Cluster up(Map<String, String> variables, String... flags) throws IOException {
    ProcessBuilder baton = Installation.baton("up", "--port", "0", "--device", "cpu");
    baton.environment().putAll(variables);
    baton.command().addAll(List.of(flags));
    return new Cluster(baton);
  }

  /** Returns when the router has heard from all the nodes, which stay the caller's. */
  static Cluster routerOver(List<NodeProcess> nodes, String... flags) throws IOException {
    Cluster cluster = router(nodes, node -> node.url, flags);
    try {
      nodes.forEach(NodeProcess::status);
      await().atMost(PATIENCE).ignoreExceptions().until(() -> cluster.nodes() != null);
      cluster.awaitClean();
      return cluster;
    } catch (RuntimeException | AssertionError e) {
      cluster.supervisor.destroyForcibly();
      throw e;
    }
  }

  /** Starts a router that reaches each node at the given address, and does not wait. */
  static Cluster router(
      List<NodeProcess> nodes, Function<NodeProcess, URI> address, String... flags)
      throws IOException {
    URI url = NodeProcess.freeUrl();
    ProcessBuilder baton = Installation.baton("router", "--port=" + url.getPort());
    nodes.forEach(node -> baton.command().add("--" + node.role + "-url=" + address.apply(node)));
    baton.command().addAll(List.of(flags));
    return new Cluster(baton, url);
  }

  /** Starts another router in the place of this one, which has exited, and does not wait. */
  Cluster successor() throws IOException {
    return new Cluster(command, url);
  }

  private Cluster(ProcessBuilder router, URI url) throws IOException {
    this.url = url;
    command = router;
    log = Installation.newLog("router");
    supervisor = router.redirectErrorStream(true).redirectOutput(log.toFile()).start();
  }

  Cluster(ProcessBuilder baton) throws IOException {
    command = baton;
    log = Installation.newLog("cluster");
    supervisor = baton.redirectErrorStream(true).redirectOutput(log.toFile()).start();
    try {
      await()
          .atMost(Duration.ofMinutes(4))
          .until(() -> ANNOUNCEMENT.matcher(output()).find() || !supervisor.isAlive());
      Matcher announcement = ANNOUNCEMENT.matcher(output());
      assertThat(announcement.find()).as(output()).isTrue();
      url = URI.create(announcement.group(1));
    } catch (RuntimeException | AssertionError e) {
      supervisor.destroyForcibly();
      throw e;
    }
  }

  String output() {
    try {
      return Files.readString(log);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** It has the secret that its route may ask for. A router that has none ignores it. */
  static HttpRequest.Builder request(URI target) {
    if (target.getPath().startsWith("/node/")) {
      URI overTls = URI.create("https://" + target.getAuthority() + target.getPath());
      return HttpRequest.newBuilder(overTls).timeout(PATIENCE);
    }
    String secret =
        target.getPath().startsWith("/admin") ? Installation.OPERATOR_TOKEN : Installation.API_KEY;
    return HttpRequest.newBuilder(target)
        .header("Authorization", "Bearer " + secret)
        .timeout(PATIENCE);
  }

  static HttpRequest json(URI target, Object body) {
    String text = body instanceof String raw ? raw : Wire.JSON.writeValueAsString(body);
    return request(target)
        .header("Content-Type", "application/json")
        .POST(HttpRequest.BodyPublishers.ofString(text))
        .build();
  }

  CompletableFuture<HttpResponse<String>> post(String route, Object body) {
    return HTTP.sendAsync(json(url.resolve(route), body), HttpResponse.BodyHandlers.ofString());
  }

  CompletableFuture<Completion> complete(Map<String, Object> request) {
    String route = request.containsKey("messages") ? "/v1/chat/completions" : "/v1/completions";
    return post(route, request).thenApply(Completion::of);
  }

  Reception stream(Map<String, Object> request) {
    return new Reception(HTTP, url, request);
  }

  /** Drains, cordons or uncordons the node. */
  void command(NodeProcess node, String verb) {
    HttpResponse<String> response =
        post("/admin/nodes/%s/%s".formatted(node.status().id(), verb), "").join();
    assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
  }

  HttpResponse<String> get(String route) {
    HttpRequest request = request(url.resolve(route)).build();
    return HTTP.sendAsync(request, HttpResponse.BodyHandlers.ofString()).join();
  }

  /** The sum of the samples that the selector matches. */
  double metric(String selector) {
    return Samples.sum(get("/metrics").body(), selector);
  }

  List<JsonNode> nodes() {
    return admin("nodes");
  }

  List<JsonNode> nodes(String role) {
    return nodes().stream().filter(node -> node.path("role").asString().equals(role)).toList();
  }

  JsonNode node(String id) {
    return nodes().stream().filter(node -> node.path("id").asString().equals(id)).findAny().get();
  }

  List<JsonNode> links() {
    return admin("links");
  }

  long total(String role, String counter) {
    return nodes(role).stream().mapToLong(node -> node.required(counter).asLong()).sum();
  }

  /** Waits until every node serves and no request has left anything behind. */
  void awaitClean() {
    await()
        .atMost(PATIENCE)
        .untilAsserted(() -> assertThat(nodes()).isNotEmpty().allSatisfy(Cluster::assertClean));
  }

  /** Waits until the router has this boot of each node, and all their pairs are linked. */
  void awaitLinks(List<NodeProcess> nodes) {
    Map<String, List<String>> ids =
        nodes.stream()
            .collect(groupingBy(node -> node.role, mapping(node -> node.status().id(), toList())));
    List<String> pairs =
        ids.get("prefill").stream()
            .flatMap(from -> ids.get("decode").stream().map(to -> from + to))
            .toList();
    await()
        .pollDelay(Duration.ZERO)
        .atMost(PATIENCE)
        .ignoreExceptions()
        .untilAsserted(() ->
            assertThat(links())
                .filteredOn(link -> link.required("state").asString().equals("open"))
                .extracting(
                    link -> link.required("from").asString() + link.required("to").asString())
                .containsAll(pairs));
  }

  private static void assertClean(JsonNode node) {
    JsonNode blocks = node.required("blocks");
    assertThat(node.required("state").asString()).isEqualTo("ready");
    assertThat(node.required("running").asInt()).isZero();
    assertThat(blocks.required("free").asInt() + blocks.required("cached").asInt())
        .isEqualTo(blocks.required("total").asInt());
  }

  private List<JsonNode> admin(String part) {
    return Wire.JSON.readTree(get("/admin/cluster").body()).required(part).valueStream().toList();
  }

  @Override
  public void close() throws InterruptedException {
    supervisor.destroy();
    if (!supervisor.waitFor(PATIENCE)) {
      supervisor.destroyForcibly();
    }
  }
}
