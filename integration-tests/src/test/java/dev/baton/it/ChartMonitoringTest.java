package dev.baton.it;

import static dev.baton.it.Chart.render;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.util.FileSystemUtils;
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
}
