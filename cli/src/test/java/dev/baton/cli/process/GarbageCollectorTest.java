package dev.baton.cli.process;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class GarbageCollectorTest {
  @Test
  void withCoresToSpareAJvmStartsWithAConcurrentCollector() throws IOException {
    assumeFalse(System.getProperty("java.vendor").startsWith("Oracle"));
    List<String> command = new ArrayList<>(List.of(Program.java(), GarbageCollector.SERIAL));
    command.addAll(GarbageCollector.concurrent(4, List.of("-Xmx2g")));
    command.addAll(List.of("-Xlog:gc", "-version"));

    Process java = new ProcessBuilder(command).redirectErrorStream(true).start();

    assertThat(java.inputReader().readAllAsString()).contains("Using Shenandoah");
  }

  @Test
  void withFewCoresOrTheUsersOwnChoiceNothingIsReplaced() {
    assertThat(GarbageCollector.concurrent(3, List.of())).isEmpty();
    assertThat(GarbageCollector.concurrent(64, List.of("-XX:+UseSerialGC"))).isEmpty();
  }

  @Test
  void anotherCollectorThatTheUserNamesReplacesTheSerialOne() {
    assertThat(GarbageCollector.concurrent(2, List.of("-XX:+UseZGC")))
        .containsExactly("-XX:-UseSerialGC");
  }
}
