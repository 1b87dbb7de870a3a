package dev.baton.it;

import static dev.baton.it.Chart.render;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.protocol.Wire;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.util.FileSystemUtils;
import org.yaml.snakeyaml.Yaml;
import tools.jackson.databind.JsonNode;

/** The objects for the Prometheus operator and for Grafana. */
@Tag("slow")
class ChartMonitoringTest {
  @Test
  void alertsAreScopedToTheReleaseAndDashboardsPassUnchanged(@TempDir Path folder)
      throws IOException {
    Path chart = folder.resolve("chart");
    FileSystemUtils.copyRecursively(Release.CHART, chart);
    String dashboard = "{\"legendFormat\": \"{{node}} <é>\"}\n";
    Files.writeString(
        Files.createDirectories(chart.resolve("files/dashboards")).resolve("x.json"), dashboard);
    Map<String, JsonNode> objects =
        render(
            chart,
            """
            monitoring: {serviceMonitor: {enabled: true}, alerts: {enabled: true}, dashboards: {enabled: true}}
            tracing: {endpoint: "http://collector:4318"}
            """);

    String rules =
        Files.readString(Prometheus.RULES)
            .replace("job=\"baton\"", "namespace=\"llm\",job=\"baton\"");
    assertThat(objects.get("PrometheusRule/baton").get("spec"))
        .as("the values' defaults are the file's")
        .isEqualTo(Wire.JSON.valueToTree(new Yaml().load(rules)));
    assertThat(objects.get("PrometheusRule/baton").findValuesAsString("expr"))
        .isNotEmpty()
        .allMatch(rule -> rule.contains("namespace=\"llm\",job=\"baton\""));
    assertThat(
            objects.get("ConfigMap/baton-dashboard-x").requiredAt("/data/baton-x.json").asString())
        .isEqualTo(dashboard);
    assertThat(objects.get("ServiceMonitor/baton").requiredAt("/spec/endpoints/0/port"))
        .isEqualTo(objects.get("Service/baton").requiredAt("/spec/ports/0/name"));
    assertThat(objects.get("Deployment/baton-router").findValuesAsString("value"))
        .contains("http://collector:4318");
  }

  @Test
  void valuesTuneEachAlertAndMakeItsLinkAbsolute() throws IOException {
    JsonNode rules =
        render(
                """
                monitoring:
                  alerts:
                    enabled: true
                    runbookUrl: https://wiki.example/alerts.md
                    rules:
                      BatonLimitsMissed: {threshold: 0.25, for: 1h30m, severity: page}
                      BatonSlowTokens: {threshold: "0.02"}
                      BatonNodeDown: {enabled: false}
                """)
            .get("PrometheusRule/baton");

    Map<String, JsonNode> byName =
        rules.findParents("alert").stream()
            .collect(Collectors.toMap(rule -> rule.get("alert").asString(), rule -> rule));
    assertThat(byName).doesNotContainKey("BatonNodeDown");
    assertThat(byName.get("BatonSlowTokens").get("expr").asString()).endsWith(") > 0.02");
    JsonNode tuned = byName.get("BatonLimitsMissed");
    assertThat(tuned.get("expr").asString()).endsWith(">= 20) > 0.25");
    assertThat(List.of("/for", "/labels/severity", "/annotations/runbook_url"))
        .map(field -> tuned.at(field).asString())
        .containsExactly("1h30m", "page", "https://wiki.example/alerts.md#batonlimitsmissed");
  }

  @ParameterizedTest
  @CsvSource({
    "'BatonErorrs: {threshold: 1}', BatonErorrs names no alert",
    "'BatonModelDown: {threshold: 1}', BatonModelDown has no threshold"
  })
  void aMistakeInAnAlertsValuesIsNamed(String rule, String message) {
    assertThatThrownBy(() -> render("monitoring: {alerts: {enabled: true, rules: {" + rule + "}}}"))
        .hasMessageContaining(message);
  }
}
