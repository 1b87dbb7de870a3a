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
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Waits until a new cluster has settled. */
final class Readiness {
  /** Enough to read the largest model that fits a card from a slow disk. */
  private static final Duration START_WAIT = Duration.ofMinutes(30);

  private static final Duration POLL = Duration.ofMillis(250);
  private static final Duration ANSWER_WAIT = Duration.ofSeconds(10);

  private final HttpRequest question;

  Readiness(URI router, @Nullable String operatorToken) {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(router.resolve("/admin/cluster")).timeout(ANSWER_WAIT);
    if (operatorToken != null) {
      request.header("Authorization", "Bearer " + operatorToken.strip());
    }
    question = request.build();
  }

  void await(int prefills, int decodes, Supervisor supervisor) throws InterruptedException {
    Instant deadline = Instant.now().plus(START_WAIT);
    try (HttpClient http = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build()) {
      while (!isSettled(view(http), prefills, decodes)) {
        supervisor.requireNoFailedStart();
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

  private JsonNode view(HttpClient http) throws InterruptedException {
    try {
      return Wire.JSON.readTree(http.send(question, HttpResponse.BodyHandlers.ofString()).body());
    } catch (IOException e) {
      return Wire.JSON.missingNode();
    }
  }
}
