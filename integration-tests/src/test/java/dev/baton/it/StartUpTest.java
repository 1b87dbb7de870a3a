package dev.baton.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.util.FileSystemUtils;

/** Starts that cannot succeed end soon and say why. */
@Tag("slow")
class StartUpTest {
  @TempDir private Path scratch;

  @Test
  void anUnsupportedArchitectureIsNamed() throws Exception {
    Files.writeString(
        scratch.resolve("config.json"),
        "{\"architectures\": [\"MambaForCausalLM\"], \"model_type\": \"mamba\"}");

    assertThat(failure("up", "--port=0", "--model", scratch.toString()))
        .contains("MambaForCausalLM");
  }

  @ParameterizedTest
  @ValueSource(strings = {"up", "router"})
  void aPortInUseIsNamed(String command) throws Exception {
    try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      String port = "--port=" + taken.getLocalPort();
      String nodes =
          command.equals("up")
              ? "--decode=1"
              : "--decode-url=http://127.0.0.1:" + taken.getLocalPort();
      assertThat(failure(command, port, nodes, "--model", Installation.TINY_MODEL))
          .contains("port " + taken.getLocalPort() + " is in use");
    }
  }

  @Test
  void aShortShardIsNamed() throws Exception {
    String shard = "model-00002-of-00003.safetensors";
    FileSystemUtils.copyRecursively(
        Path.of(Installation.TINY_MODEL).resolveSibling("qwen2"), scratch);
    Files.write(
        scratch.resolve(shard), Arrays.copyOf(Files.readAllBytes(scratch.resolve(shard)), 9999));
    assertThat(failure("decode", "--port=0", "--device=cpu", "--model=" + scratch))
        .contains(shard, "cut short");
  }

  @Test
  void aNodeThatCannotStartStopsTheCluster() throws Exception {
    String model = "--model=" + Installation.TINY_MODEL;

    assertThat(
            failure(
                "serve", "--port=0", model, "--prefill=0", "--kv-blocks=2", "--max_model_len=999"))
        .contains("needs 16 KV blocks and the pool has 2", "decode node", "--max_model_len");
  }

  @Test
  void aRoleInTheForegroundChecksItsSettings() throws Exception {
    assertThat(failure("prefill", "--model", Installation.TINY_MODEL, "--block-size=7"))
        .contains("--block-size must be");
  }

  private String failure(String... arguments) throws Exception {
    Path log = scratch.resolve("output.log");
    Process baton =
        Installation.baton(arguments)
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    try {
      assertThat(baton.waitFor(Cluster.PATIENCE)).isTrue();
    } finally {
      baton.destroyForcibly();
    }
    assertThat(baton.exitValue()).isEqualTo(1);
    assertThat(Files.readString(log)).doesNotContain("\tat ", "Exception");
    return Files.readString(log);
  }
}
