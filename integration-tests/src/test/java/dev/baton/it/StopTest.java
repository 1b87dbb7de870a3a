package dev.baton.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.net.http.HttpResponse;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Signals to {@code baton up} while it has streams open. */
@EnabledOnOs(OS.LINUX)
@Tag("slow")
class StopTest {
  @ParameterizedTest
  @ValueSource(strings = {"INT", "TERM"})
  void streamsGoOnAfterOneSignalAndEndInAnErrorEventAfterAnother(String signal) throws Exception {
    ProcessBuilder up =
        Installation.baton(
            "up", "--port=0", "--device=cpu", "--prefill=0", "--model=" + Installation.TINY_MODEL);
    // A process group of its own with SIGINT restored, as a terminal would give it.
    up.command().addAll(0, List.of("setsid", "env", "--default-signal=INT"));
    Cluster cluster = new Cluster(up);
    try {
      List<ProcessHandle> children = cluster.supervisor.descendants().toList();
      long target = signal.equals("INT") ? -cluster.supervisor.pid() : cluster.supervisor.pid();
      long node = cluster.nodes().getFirst().required("pid").asLong();
      CompletableFuture<String> lengthy = stream(cluster, 32, 2000);
      await()
          .atMost(Cluster.PATIENCE)
          .until(() -> cluster.metric("baton_generated_tokens_total") > 0);
      NodeProcess.signal("STOP", node);
      CompletableFuture<String> brief = stream(cluster, 1, 8);
      await().atMost(Cluster.PATIENCE).until(() -> cluster.metric("baton_requests_in_flight") == 2);

      NodeProcess.signal(signal, target);
      await().atMost(Cluster.PATIENCE).until(() -> cluster.output().contains("or in 300 s"));
      NodeProcess.signal("CONT", node);
      assertThat(brief.join()).endsWith("data: [DONE]\n\n");
      await().atMost(Cluster.PATIENCE).until(() -> cluster.output().contains("Ctrl-C again"));
      assertThat(cluster.nodes().getFirst().required("state").asString()).isEqualTo("ready");

      NodeProcess.signal(signal, target);
      assertThat(lengthy.join().strip().lines().toList().getLast()).contains("router has stopped");
      assertThat(cluster.supervisor.waitFor(Cluster.PATIENCE)).isTrue();
      assertThat(children).noneMatch(ProcessHandle::isAlive);
    } finally {
      cluster.supervisor.destroyForcibly();
    }
  }

  private static CompletableFuture<String> stream(Cluster cluster, int choices, int tokens) {
    Map<String, Object> request =
        Map.of(
            "prompt", "Hi", "n", choices, "max_tokens", tokens, "ignore_eos", true, "stream", true);
    return cluster.post("/v1/completions", request).thenApply(HttpResponse::body);
  }
}
