package dev.baton.cli.up;

import dev.baton.cli.process.Supervisor;
import dev.baton.protocol.Wire;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/** Waits until a new cluster has settled. */
final class Readiness {
  /** Enough to read the largest model that fits a card from a slow disk. */
  private static final Duration START_WAIT = Duration.ofMinutes(30);

  private static final Duration POLL = Duration.ofMillis(250);
  private static final Duration ANSWER_WAIT = Duration.ofSeconds(10);

  private Readiness() {}

  static void await(URI router, int prefills, int decodes, Supervisor supervisor)
      throws InterruptedException {
    Instant deadline = Instant.now().plus(START_WAIT);
    try (HttpClient http = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build()) {
      while (!isSettled(view(http, router), prefills, decodes)) {
        Optional<String> failure = supervisor.failedStart();
        if (failure.isPresent()) {
          throw new IllegalStateException(failure.get());
        }
        if (Instant.now().isAfter(deadline)) {
          throw new IllegalStateException("not ready after " + START_WAIT.toMinutes() + " minutes");
        }
        Thread.sleep(POLL);
      }
    }
  }

  /** Every node is ready, and every pair is linked or has been found not to work. */
  private static boolean isSettled(JsonNode cluster, int prefills, int decodes) {
    return count(cluster.path("nodes"), "ready") == prefills + decodes
        && count(cluster.path("links"), "open")
                + count(cluster.path("links"), "failed")
                + cluster.path("refusedPairs").size()
            == (long) prefills * decodes;
  }

  private static long count(JsonNode list, String state) {
    return list.valueStream().filter(item -> item.path("state").asString().equals(state)).count();
  }

  private static JsonNode view(HttpClient http, URI router) throws InterruptedException {
    HttpRequest request =
        HttpRequest.newBuilder(router.resolve("/admin/cluster")).timeout(ANSWER_WAIT).build();
    try {
      return Wire.JSON.readTree(http.send(request, HttpResponse.BodyHandlers.ofString()).body());
    } catch (IOException e) {
      return Wire.JSON.missingNode();
    }
  }
}
