package dev.baton.it;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.protocol.Wire;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * A real Prometheus on loopback that scrapes a router and any nodes, and has the chart's alert
 * rules.
 */
final class Prometheus implements AutoCloseable {
  static final Path FILES = Installation.ROOT.resolve("helm/baton/files");
  static final Path RULES = FILES.resolve("alerts.yaml");
  private static final Path PROGRAMS = Installation.ROOT.resolve(".tools/prometheus/usr/bin");

  private final URI url = NodeProcess.freeUrl();
  private final Process process;

  Prometheus(URI router, Path folder) throws IOException {
    this(router, List.of(), RULES, folder);
  }

  Prometheus(URI router, List<URI> nodes, Path rules, Path folder) throws IOException {
    String configuration =
        """
        global: {scrape_interval: 1s, evaluation_interval: 1s}
        rule_files: ['%s']
        scrape_configs:
          - job_name: baton
            static_configs: [{targets: ['%s'], labels: {namespace: llm}}]
          - job_name: nodes
            static_configs: [{targets: %s}]
        """
            .formatted(
                rules, router.getAuthority(), nodes.stream().map(URI::getAuthority).toList());
    Path file = Files.writeString(folder.resolve("prometheus.yaml"), configuration);
    process =
        DeployTools.start(
            program(
                "prometheus",
                "--config.file=" + file,
                "--storage.tsdb.path=" + folder.resolve("data"),
                "--web.listen-address=" + url.getAuthority()),
            Installation.newLog("prometheus"));
  }

  static ProcessBuilder program(String name, String... arguments) {
    DeployTools.assumeInstalled(PROGRAMS);
    ProcessBuilder program = new ProcessBuilder(PROGRAMS.resolve(name).toString());
    program.command().addAll(List.of(arguments));
    return program;
  }

  /** Whether the query has a result that is a number, as 0 / 0 is not. */
  boolean hasData(String query) {
    return !values(query).isEmpty();
  }

  /** The results that are numbers. */
  List<Double> values(String query) {
    URI target = url.resolve("/api/v1/query?query=" + URLEncoder.encode(query, UTF_8));
    HttpRequest request = HttpRequest.newBuilder(target).timeout(Cluster.PATIENCE).build();
    String body = Cluster.HTTP.sendAsync(request, BodyHandlers.ofString()).join().body();
    return Wire.JSON
        .readTree(body)
        .at("/data/result")
        .valueStream()
        .map(series -> series.at("/value/1").asString())
        .filter(value -> !value.matches("NaN|.Inf"))
        .map(Double::valueOf)
        .toList();
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
