package dev.baton.bench.soak;

import dev.baton.protocol.Wire;
import dev.baton.protocol.metrics.Samples;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** One router's {@code /admin} and metrics. A call throws if the router refuses it. */
record Operator(HttpClient http, URI router) {
  /** Empty while the router does not answer. */
  JsonNode cluster() throws InterruptedException {
    try {
      return Wire.JSON.readTree(send(request("/admin/cluster")));
    } catch (IOException e) {
      return Wire.JSON.missingNode();
    }
  }

  /** Empty unless the router has heard from the node's present process. */
  static JsonNode entry(JsonNode cluster, Child node) {
    return cluster
        .path("nodes")
        .valueStream()
        .filter(entry -> entry.path("pid").asLong(0) == node.pid())
        .findAny()
        .orElse(Wire.JSON.missingNode());
  }

  String id(Child node) throws InterruptedException {
    return id(cluster(), node);
  }

  /** For a node that is not known, one that the router will refuse. */
  static String id(JsonNode cluster, Child node) {
    return entry(cluster, node).path("id").asString("unknown");
  }

  void command(String verb, List<Child> nodes) throws IOException, InterruptedException {
    JsonNode cluster = cluster();
    for (Child node : nodes) {
      command(verb, id(cluster, node));
    }
  }

  void command(String verb, String id) throws IOException, InterruptedException {
    post(id, verb, "");
  }

  void setRole(String id, String role) throws IOException, InterruptedException {
    post(id, "role", Wire.JSON.writeValueAsString(Map.of("role", role)));
  }

  /** The attempts of each of its latest requests. */
  List<JsonNode> attempts(int requests) throws IOException, InterruptedException {
    return Wire.JSON
        .readTree(send(request("/admin/requests?limit=" + requests)))
        .findValues("attempts");
  }

  /** The sum of the samples that the selector matches. */
  double metric(String selector) throws IOException, InterruptedException {
    return Samples.sum(send(request("/metrics")), selector);
  }

  private void post(String id, String verb, String body) throws IOException, InterruptedException {
    send(
        request("/admin/nodes/%s/%s".formatted(id, verb))
            .POST(HttpRequest.BodyPublishers.ofString(body)));
  }

  private HttpRequest.Builder request(String route) {
    return HttpRequest.newBuilder(router.resolve(route)).timeout(Fleet.PATIENCE);
  }

  private String send(HttpRequest.Builder request) throws IOException, InterruptedException {
    HttpResponse<String> response =
        http.send(request.build(), HttpResponse.BodyHandlers.ofString());
    if (response.statusCode() != HttpURLConnection.HTTP_OK) {
      throw new IOException("%s answers %s".formatted(response.uri(), response.body()));
    }
    return response.body();
  }
}
