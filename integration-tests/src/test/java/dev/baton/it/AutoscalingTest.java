package dev.baton.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** The chart's queries on a real Prometheus, which scrapes a router with one node of 32 places. */
@Tag("slow")
class AutoscalingTest {
  private static final int STREAMS = 360;

  @Test
  void aBurstOfShortStreamsAsksForMoreNodesAndRestForNone(@TempDir Path folder) throws IOException {
    Cluster cluster = SharedCluster.ONE_NODE.get();
    Map<String, String> queries = new TreeMap<>();
    queries.putAll(queries("disaggregate: never", "decode"));
    queries.putAll(queries("layout: auto", "node"));
    queries.putAll(queries("layout: separate", "router"));

    cluster.awaitClean();
    try (Prometheus prometheus = new Prometheus(cluster.url, folder)) {
      await()
          .atMost(Cluster.PATIENCE)
          .ignoreExceptions()
          .until(() -> queries.values().stream().allMatch(prometheus::hasData));
      assertThat(pods(queries, prometheus).values()).containsOnly(0);

      await()
          .atMost(Cluster.PATIENCE)
          .untilAsserted(() -> {
            assertThat(burst(cluster)).containsOnly(200, 429);
            Map<String, Integer> pods = pods(queries, prometheus);
            assertThat(List.of("decode/batch-use", "decode/refusals", "node/batch-use"))
                .as("%s", pods)
                .allMatch(trigger -> pods.get(trigger) > 1);
          });
      assertThat(pods(queries, prometheus))
          .as("a burst that the KV pool and the router hardly notice")
          .containsEntry("decode/kv-use", 1)
          .containsEntry("router/requests", 1)
          .containsEntry("router/tokens", 1);
    } finally {
      cluster.awaitClean();
    }
  }

  /** By component and trigger. */
  private static Map<String, String> queries(String pool, String component) throws IOException {
    String values =
        """
        keda: {prometheusUrl: "http://prometheus"}
        router: {autoscaling: {enabled: true}}
        pools: {default: {%s, nodes: {autoscaling: {enabled: true}}}}
        """
            .formatted(pool);
    JsonNode scaler = Chart.render(values).get("ScaledObject/baton-" + component);
    Map<String, String> queries = new TreeMap<>();
    new Scaler(scaler).pods().forEach((name, query) -> queries.put(component + "/" + name, query));
    return queries;
  }

  private static Map<String, Integer> pods(Map<String, String> queries, Prometheus prometheus) {
    Map<String, Integer> pods = new TreeMap<>();
    queries.forEach((name, query) -> {
      List<Double> values = prometheus.values(query);
      assertThat(values).as(name).hasSize(1);
      pods.put(name, values.getFirst().intValue());
    });
    return pods;
  }

  /** The statuses, once all have ended. */
  private static List<Integer> burst(Cluster cluster) {
    Map<String, Object> request =
        Map.of("prompt", "Hello", "max_tokens", 100, "ignore_eos", true, "stream", true);
    List<CompletableFuture<HttpResponse<String>>> streams =
        IntStream.range(0, STREAMS)
            .mapToObj(_ -> cluster.post("/v1/completions", request))
            .toList();
    return streams.stream().map(stream -> stream.join().statusCode()).toList();
  }
}
