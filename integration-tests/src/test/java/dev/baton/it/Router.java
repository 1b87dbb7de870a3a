package dev.baton.it;

import static java.util.stream.Collectors.toSet;
import static org.awaitility.Awaitility.await;

import dev.baton.protocol.Wire;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Map;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/** A router in a container, as a client and an operator who have its secrets see it. */
record Router(URI url, String apiKey, String operatorToken) {
  int status(String route) {
    return send(Probe.request(url.resolve(route))).statusCode();
  }

  String metrics() {
    return send(Probe.request(url.resolve("/metrics"))).body();
  }

  Completion complete(Map<String, Object> request) {
    return Completion.of(
        send(
            Probe.request(url.resolve("/v1/completions"))
                .header("Authorization", "Bearer " + apiKey)
                .POST(HttpRequest.BodyPublishers.ofString(Wire.JSON.writeValueAsString(request)))));
  }

  /** The nodes, links or refused pairs of {@code /admin/cluster}. */
  List<JsonNode> all(String part) {
    HttpRequest.Builder request = Probe.request(url.resolve("/admin/cluster"));
    String view = send(request.header("Authorization", "Bearer " + operatorToken)).body();
    return Wire.JSON.readTree(view).required(part).valueStream().toList();
  }

  List<JsonNode> all(String part, String state) {
    return all(part).stream().filter(item -> item.path("state").asString().equals(state)).toList();
  }

  /** One field of each node in that state. */
  Set<String> nodes(String state, String field) {
    return all("nodes", state).stream().map(node -> node.path(field).asString()).collect(toSet());
  }

  List<JsonNode> awaitOpenLinks(int count) {
    return await()
        .atMost(Cluster.PATIENCE)
        .ignoreExceptions()
        .until(() -> all("links", "open"), links -> links.size() == count);
  }

  private static HttpResponse<String> send(HttpRequest.Builder request) {
    return Probe.HTTP.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString()).join();
  }
}
