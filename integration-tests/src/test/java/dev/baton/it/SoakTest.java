package dev.baton.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.bench.Report;
import dev.baton.bench.soak.Soak;
import dev.baton.protocol.Wire;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

@EnabledOnOs(OS.LINUX)
@Tag("slow")
class SoakTest {
  @Test
  @Timeout(600)
  void aShortSoakMeetsEveryKindOfFaultAndPasses() throws Exception {
    Path log = Installation.newLog("soak");
    Path output = Installation.newLog("soak-report");
    // It has full and windowed layers, and as its own drafter it makes guesses that stand.
    Path model = Installation.ROOT.resolve("testdata/models/gemma3");
    ProcessBuilder command =
        Installation.baton(
            "soak",
            "--model=" + model,
            "--speculate=" + model,
            "--duration=30s",
            "--seed=1",
            "--json");
    Process soak = command.redirectError(log.toFile()).redirectOutput(output.toFile()).start();
    try {
      soak.waitFor();
    } finally {
      soak.destroyForcibly();
    }

    assertThat(soak.exitValue()).as(Files.readString(log)).isZero();
    Soak.Outcome outcome = Wire.JSON.readValue(output, Soak.Outcome.class);
    assertThat(outcome.report().rows())
        .filteredOn(row -> row.value() > 0)
        .extracting(Report.Row::name)
        .contains(
            "SIGKILL",
            "SIGSTOP",
            "SIGTERM",
            "changes of role by an operator",
            "turning to prefill: then it has lent a prompt",
            "turning to decode: it has made an answer",
            "streams",
            "attempts with a prefill node",
            "retries",
            "streams moved with their KV",
            "guesses accepted",
            "router: memory");
  }
}
