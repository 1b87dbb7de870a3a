package dev.baton.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.protocol.Wire;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Set;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.yaml.snakeyaml.Yaml;
import tools.jackson.databind.JsonNode;

/** The chart's alert rules, with no cluster. */
@Tag("slow")
class AlertRulesTest {
  private static final Path CASES =
      Installation.ROOT.resolve("integration-tests/src/test/resources/alerts-test.yaml");

  @Test
  void promtoolAcceptsTheRulesAndTheirCasesPass() {
    assertThat(
            DeployTools.run(
                Prometheus.program(
                    "promtool", "check", "rules", "--lint-fatal", Prometheus.RULES.toString())))
        .contains("SUCCESS");
    assertThat(DeployTools.run(Prometheus.program("promtool", "test", "rules", CASES.toString())))
        .contains("SUCCESS");
  }

  @Test
  void everyAlertHasACaseAndALinkToItsOwnCure() throws IOException {
    String rules = Files.readString(Prometheus.RULES);
    Set<String> alerts = MonitoringTest.find("alert: (\\w+)", rules);
    String manual = Files.readString(Installation.ROOT.resolve("docs/alerts.md"));

    assertThat(alerts)
        .isNotEmpty()
        .isEqualTo(MonitoringTest.find("- alertname: (\\w+)", Files.readString(CASES)))
        .isEqualTo(MonitoringTest.find("(?m)^### (\\w+)\n\n.+\n\n.+\n- \\*\\*Cure", manual));
    JsonNode file = Wire.JSON.valueToTree(new Yaml().load(rules));
    assertThat(file.findParents("alert"))
        .hasSameSizeAs(alerts)
        .allSatisfy(rule ->
            assertThat(rule.requiredAt("/annotations/runbook").asString())
                .isEqualTo(
                    "docs/alerts.md#" + rule.get("alert").asString().toLowerCase(Locale.ROOT)));
  }
}
