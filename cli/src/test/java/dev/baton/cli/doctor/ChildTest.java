package dev.baton.cli.doctor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Shell scripts stand for a JVM whose native code misbehaves. */
class ChildTest {
  private static final Question ANY = new Question.Gpus(null);
  private static final Duration PATIENCE = Duration.ofMinutes(1);
  private static final String ANSWER_42 = "echo '" + Examiner.ANSWER + "42'";

  @Test
  void whatALibraryPrintsIsNotTakenForTheAnswer() throws Exception {
    try (Child child = shell("read q; echo 'UCX WARN 7'; " + ANSWER_42, PATIENCE)) {
      assertThat(child.ask(ANY, Integer.class)).isEqualTo(42);
    }
  }

  @Test
  void aCrashFailsOneQuestionWithItsLastWords(@TempDir Path scratch) throws Exception {
    String crashOnce =
        "read q; if mkdir '%s/once'; then echo SIGSEGV in libuct >&2; exit 134; fi; %s"
            .formatted(scratch, ANSWER_42);
    try (Child child = shell(crashOnce, PATIENCE)) {
      assertThatThrownBy(() -> child.ask(ANY, Integer.class))
          .hasMessageContainingAll("status 134", "SIGSEGV in libuct");
      assertThat(child.ask(ANY, Integer.class)).isEqualTo(42);
    }
  }

  @Test
  void aChildThatHangsIsKilled() throws Exception {
    try (Child child = shell("read question; read forever", Duration.ofMillis(1))) {
      assertThatThrownBy(() -> child.ask(ANY, Integer.class)).hasMessageContaining("hung");
      assertThat(ProcessHandle.current().children()).isEmpty();
    }
  }

  private static Child shell(String script, Duration deadline) {
    return new Child(List.of("sh", "-c", script), deadline);
  }
}
