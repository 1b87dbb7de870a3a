package dev.baton.it;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.sun.net.httpserver.HttpServer;
import dev.baton.protocol.Wire;
import dev.baton.protocol.metrics.Samples;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/**
 * What an operator sees of a real cluster, whose link is degraded so that there is a cause to show.
 */
@Tag("slow")
class MonitoringTest {
  static final Path MANUAL = Installation.ROOT.resolve("docs/operations.md");
  private static final String PRIVATE_TEXT = "xylophone";

  /** What a stand-in for a collector was sent. Protobuf leaves strings readable. */
  private static final List<String> exports = new CopyOnWriteArrayList<>();

  private static HttpServer collector;
  @AutoClose private static Cluster cluster;

  @BeforeAll
  static void start() throws IOException {
    collector =
        HttpServer.create(
            new InetSocketAddress(InetAddress.getLoopbackAddress(), 0),
            0,
            "/v1/traces",
            exchange -> {
              exports.add(new String(exchange.getRequestBody().readAllBytes(), ISO_8859_1));
              exchange.sendResponseHeaders(200, -1);
              exchange.close();
            });
    collector.start();
    ProcessBuilder baton =
        Installation.baton(
            "up",
            "--port=0",
            "--device=cpu",
            "--model=" + Installation.TINY_MODEL,
            "--nodes=2",
            "--ttft-limit=600000",
            "--kv-blocks=128",
            "--api-key=" + Installation.API_KEY,
            "--operator-token=" + Installation.OPERATOR_TOKEN,
            "--disaggregate=always");
    baton
        .environment()
        .putAll(
            Map.of(
                "UCX_TLS", "tcp",
                "LOGGING_LEVEL_DEV_BATON_REQUESTS", "debug",
                "OTEL_EXPORTER_OTLP_ENDPOINT",
                    "http://127.0.0.1:" + collector.getAddress().getPort(),
                "OTEL_BSP_SCHEDULE_DELAY", "200"));
    cluster = new Cluster(baton);
  }

  @AfterAll
  static void stop() {
    collector.stop(0);
  }

  @Test
  void aRequestsIdLeadsToItsTimelineTraceAndLogsAndNoneHasItsText() {
    Map<String, Object> request =
        Map.of("prompt", PRIVATE_TEXT, "max_tokens", 8, "ignore_eos", true);
    String id =
        cluster
            .post("/v1/completions", request)
            .join()
            .headers()
            .firstValue("x-request-id")
            .orElseThrow();

    await()
        .atMost(Cluster.PATIENCE)
        .untilAsserted(() -> {
          assertThat(exports).anyMatch(batch -> batch.contains(id));
          assertThat(cluster.output()).contains("router " + id);
          assertThat(cluster.output().lines().filter(line -> line.contains("node " + id)))
              .hasSize(2);
        });
    JsonNode timeline = Wire.JSON.readTree(cluster.get("/admin/requests/" + id).body());
    assertThat(timeline.findValuesAsString("name"))
        .containsExactly("router_queue", "node_queue", "prefill", "transfer", "decode");
    assertThat(timeline.at("/attempts/0/transferBytes").asLong()).isPositive();
    assertThat(exports.toString())
        .contains("baton.link.bytes", timeline.at("/attempts/0/prefill").asString());
    assertThat(cluster.output() + timeline + exports).doesNotContain(PRIVATE_TEXT);
  }

  @Test
  void theManualListsExactlyTheMetrics() throws IOException {
    String served = String.join("", scrapes());
    String fromVllm = Files.readString(MANUAL.resolveSibling("vllm.md"));

    assertThat(find("# TYPE (baton_\\w+)(?<!_max) ", served))
        .containsExactlyInAnyOrderElementsOf(find("`(baton_\\w+)`", Files.readString(MANUAL)));
    assertThat(find("# TYPE (vllm:\\w+)(?<!_max) ", served))
        .containsExactlyInAnyOrderElementsOf(find("`(vllm:\\w+)`", fromVllm));
  }

  @Test
  void promtoolFindsNoFaultInTheMetricsButTheColonOfVllmsNames(@TempDir Path folder)
      throws IOException {
    for (String scrape : scrapes()) {
      // Micrometer names the JVM's series.
      String own = scrape.replaceAll("(?m)^(# \\w+ )?(jvm|process|system)_.*\n", "");
      Path metrics = Files.writeString(folder.resolve("metrics"), own.replace("vllm:", "vllm_"));

      assertThat(
              DeployTools.run(
                  Prometheus.program("promtool", "check", "metrics")
                      .redirectInput(metrics.toFile())))
          .isEmpty();
    }
  }

  @Test
  void theRouterOfUpSpeaksForItsNodesAndCountsAHandOffOnce() {
    cluster.complete(Completion.request(Completion.prompt(7, 200), 5)).join();

    await()
        .atMost(Cluster.PATIENCE)
        .untilAsserted(() -> {
          String router = scrapes().getFirst();
          String nodes = String.join("", scrapes().subList(1, 3));
          for (String counter : List.of("prompt_tokens", "generation_tokens")) {
            String total = "vllm:" + counter + "_total";
            assertThat(Samples.sum(router, total))
                .isPositive()
                .isEqualTo(Samples.sum(nodes, total));
          }
          assertThat(Samples.sum(router, "vllm:cache_config_info{num_gpu_blocks=\"256\"}")).isOne();
        });
    double before = cluster.metric("vllm:prompt_tokens_total");
    cluster.complete(Completion.request(Completion.prompt(8, 200), 5)).join();
    await()
        .atMost(Cluster.PATIENCE)
        .until(() -> cluster.metric("vllm:prompt_tokens_total") == before + 200);
  }

  @Test
  void underLoadEveryQueryOfADashboardAndEverySelectorOfAnAlertHasData(@TempDir Path folder)
      throws IOException {
    Set<String> unanswered = new TreeSet<>(dashboardQueries());
    // This cluster's links are staged.
    String rules =
        Files.readString(Prometheus.RULES).replaceAll("path=\"(mapped|direct)", "path=\"staged");
    unanswered.addAll(find("(\\w+\\{job=.*?})", rules));
    unanswered.add("ALERTS{alertname=\"BatonLinkDegraded\",cause=\"ucx_setting\"}");

    try (Prometheus prometheus = new Prometheus(cluster.url, folder);
        Load _ = new Load(cluster, 1)) {
      await()
          .atMost(Cluster.PATIENCE)
          .pollInterval(Duration.ofSeconds(1))
          .ignoreExceptions()
          .until(() -> prometheus.hasData("rate(up[1m])"));
      await()
          .atMost(Cluster.PATIENCE)
          .untilAsserted(() -> {
            unanswered.removeIf(prometheus::hasData);
            assertThat(unanswered).isEmpty();
          });
    }
  }

  /** It ends the cluster, and JUnit runs a nested class after the tests above. */
  @Nested
  class Console extends ConsoleTour {
    @Override
    Cluster cluster() {
      return cluster;
    }
  }

  /** The router's, and then each node's over plain HTTP. */
  private static List<String> scrapes() {
    return Stream.concat(
            Stream.of(cluster.url.toString()),
            cluster.nodes().stream().map(node -> node.required("url").asString()))
        .map(url -> HttpRequest.newBuilder(URI.create(url).resolve(Wire.METRICS)).build())
        .map(request -> Cluster.HTTP.sendAsync(request, BodyHandlers.ofString()).join().body())
        .toList();
  }

  /** With the variables filled in as Grafana would, and the series that those are chosen from. */
  private static List<String> dashboardQueries() throws IOException {
    List<String> queries = new ArrayList<>();
    try (Stream<Path> files = Files.list(Prometheus.FILES.resolve("dashboards"))) {
      for (Path file : files.toList()) {
        JsonNode dashboard = Wire.JSON.readTree(file);
        queries.addAll(dashboard.findValuesAsString("expr"));
        dashboard
            .findValuesAsString("query")
            .forEach(menu -> queries.addAll(find("label_values\\((.*), \\w+\\)", menu)));
      }
    }
    assertThat(queries).isNotEmpty();
    return queries.stream()
        .map(query ->
            query
                .replace("$namespace", ".*")
                .replace("$job", "baton")
                .replace("$model", ".*")
                .replace("$__rate_interval", "1m"))
        .toList();
  }

  /** The first group of each match. */
  static Set<String> find(String pattern, String text) {
    return Pattern.compile(pattern)
        .matcher(text)
        .results()
        .map(match -> match.group(1))
        .collect(Collectors.toSet());
  }
}
