package dev.baton.bench.drain;

import dev.baton.protocol.Wire;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionException;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** A client and an operator of a router that asks for no secret. */
final class RouterClient implements AutoCloseable {
  private static final Duration ANSWER_WAIT = Duration.ofMinutes(10);

  record Node(
      String id,
      long pid,
      boolean ready,
      int running,
      long promptTokensComputed,
      long tokensGenerated) {}

  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final URI url;

  RouterClient(URI url) {
    this.url = url;
  }

  /** None while the router does not answer. */
  List<Node> nodes() {
    try {
      String view = send(request("/admin/cluster")).collect(Collectors.joining());
      return Wire.JSON
          .readTree(view)
          .required("nodes")
          .valueStream()
          .map(RouterClient::node)
          .toList();
    } catch (CompletionException _) {
      return List.of();
    }
  }

  void command(Node node, String verb) {
    send(request("/admin/nodes/%s/%s".formatted(node.id(), verb))
            .POST(HttpRequest.BodyPublishers.noBody()))
        .close();
  }

  /** Returns once the answer has begun. */
  Arrivals stream(Map<String, Object> completion) {
    Arrivals arrivals =
        new Arrivals(
            send(
                request("/v1/completions")
                    .header("Content-Type", "application/json")
                    .POST(
                        HttpRequest.BodyPublishers.ofString(
                            Wire.JSON.writeValueAsString(completion)))));
    Thread.ofVirtual().start(arrivals::read);
    return arrivals;
  }

  @Override
  public void close() {
    http.shutdownNow();
  }

  private HttpRequest.Builder request(String route) {
    return HttpRequest.newBuilder(url.resolve(route)).timeout(ANSWER_WAIT);
  }

  private Stream<String> send(HttpRequest.Builder request) {
    HttpResponse<Stream<String>> response =
        http.sendAsync(request.build(), HttpResponse.BodyHandlers.ofLines()).join();
    if (response.statusCode() != HttpURLConnection.HTTP_OK) {
      throw new IllegalStateException(
          "%s answers %s".formatted(response.uri(), response.body().collect(Collectors.joining())));
    }
    return response.body();
  }

  private static Node node(JsonNode view) {
    return new Node(
        view.path("id").asString(""),
        view.path("pid").asLong(0),
        view.required("state").asString().equals("ready"),
        view.required("running").asInt(),
        view.required("promptTokensComputed").asLong(),
        view.required("tokensGenerated").asLong());
  }
}
