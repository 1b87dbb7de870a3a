package dev.baton.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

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
  void everyAlertHasACaseAndARowInTheManual() throws IOException {
    Set<String> alerts = MonitoringTest.find("alert: (\\w+)", Files.readString(Prometheus.RULES));

    assertThat(alerts)
        .isNotEmpty()
        .isEqualTo(MonitoringTest.find("- alertname: (\\w+)", Files.readString(CASES)))
        .isEqualTo(MonitoringTest.find("`(Baton\\w+)`", Files.readString(MonitoringTest.MANUAL)));
  }
}
