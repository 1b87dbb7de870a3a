package dev.baton.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.baton.protocol.NodeStatus;
import dev.baton.protocol.Wire;
import java.net.URI;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** {@code baton pair} by itself. {@link KubernetesTest} serves requests through one. */
@EnabledOnOs(OS.LINUX)
@Tag("slow")
class PairTest {
  private final URI prefill = NodeProcess.freeUrl();
  private final URI decode = NodeProcess.freeUrl();
  private final URI probes = NodeProcess.freeUrl();

  @Test
  void itRestartsANodeThatDiesReportsOneThatHangsAndDrainsBothOnSigterm() throws Exception {
    Path log = Installation.newLog("pair");
    Process pair = command().redirectOutput(log.toFile()).start();
    try {
      awaitProbe(Wire.READY, 200);
      NodeStatus survivor = status(decode);

      ProcessHandle.of(status(prefill).pid()).orElseThrow().destroyForcibly();
      await().atMost(Cluster.PATIENCE).until(() -> Files.readString(log).contains("restarting it"));
      awaitProbe(Wire.LIVE, 200);
      awaitProbe(Wire.READY, 200);
      long restarted =
          await()
              .atMost(Cluster.PATIENCE)
              .ignoreExceptions()
              .until(() -> status(prefill), _ -> true)
              .pid();
      assertThat(status(decode).id()).isEqualTo(survivor.id());

      NodeProcess.signal("STOP", survivor.pid());
      awaitProbe(Wire.LIVE, 503);
      pair.destroy();
      await().atMost(Cluster.PATIENCE).until(() -> ProcessHandle.of(restarted).isEmpty());
      assertThat(pair.waitFor(Duration.ofSeconds(3))).as("it waits for the slower node").isFalse();
      NodeProcess.signal("CONT", survivor.pid());
      assertThat(pair.waitFor(Cluster.PATIENCE)).isTrue();
      assertThat(ProcessHandle.of(survivor.pid())).isEmpty();
    } finally {
      pair.destroyForcibly();
    }
  }

  @Test
  void noWildcardIsAdvertised() throws Exception {
    ProcessBuilder decodeAlone = Installation.baton("decode", "--model=" + Installation.TINY_MODEL);
    for (ProcessBuilder command : List.of(command(), decodeAlone.redirectErrorStream(true))) {
      command.command().add("--host=0.0.0.0");
      Process refused = command.start();
      assertThat(refused.inputReader(UTF_8).readAllAsString()).contains("not a wildcard");
      assertThat(refused.waitFor()).isEqualTo(1);
    }
  }

  private ProcessBuilder command() {
    return Installation.baton(
            "pair",
            "--model=" + Installation.TINY_MODEL,
            "--device=cpu",
            "--kv-blocks=32",
            "--prefill-port=" + prefill.getPort(),
            "--decode-port=" + decode.getPort(),
            "--port=" + probes.getPort())
        .redirectErrorStream(true);
  }

  private void awaitProbe(String route, int status) {
    await()
        .atMost(Cluster.PATIENCE)
        .ignoreExceptions()
        .until(() -> get(probes.resolve(route)).statusCode() == status);
  }

  private static NodeStatus status(URI node) throws Exception {
    return Wire.JSON.readValue(get(node.resolve(Wire.STATUS)).body(), NodeStatus.class);
  }

  private static HttpResponse<String> get(URI url) throws Exception {
    return Cluster.HTTP.send(Cluster.request(url).build(), HttpResponse.BodyHandlers.ofString());
  }
}
