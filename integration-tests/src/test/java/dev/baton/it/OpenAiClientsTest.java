package dev.baton.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** OpenAI's own clients, unmodified, against a router, a prefill node and a decode node. */
@Tag("slow")
class OpenAiClientsTest {
  private static final String KEY = "sk-clients";
  private static final String MODEL = "test/tiny";

  @AutoClose private static NodeProcess prefill;
  @AutoClose private static NodeProcess decode;
  @AutoClose private static Cluster cluster;

  /** The router neither queues nor waits for a node, so that a test can get a 429 and a 503. */
  @BeforeAll
  static void start() throws IOException {
    prefill = new NodeProcess("prefill", Map.of());
    decode = new NodeProcess("decode", Map.of());
    cluster =
        Cluster.routerOver(
            List.of(prefill, decode),
            "--model=" + Installation.TINY_MODEL,
            "--served-model-name=" + MODEL,
            "--api-key=" + KEY,
            "--operator-token=" + Installation.OPERATOR_TOKEN,
            "--disaggregate=always",
            "--max-queued=0",
            "--outage-timeout=0s");
  }

  /** Each client's test of an outage kills the decode node. */
  @BeforeEach
  void awaitService() throws IOException {
    if (!decode.isAlive()) {
      decode.start();
    }
    await().atMost(Cluster.PATIENCE).until(() -> cluster.get("/health").statusCode() == 200);
    cluster.awaitClean();
  }

  @Test
  void python() throws Exception {
    assumeTrue(
        "true".equals(System.getenv("CI"))
            || new ProcessBuilder("sh", "-c", "python3 -c 'import openai'").start().waitFor() == 0,
        "python3 lacks openai");
    Path log = Installation.newLog("python");
    ProcessBuilder tests =
        new ProcessBuilder("python3", "src/test/python/openai_client.py", "--verbose");
    tests
        .environment()
        .putAll(
            Map.of(
                "OPENAI_BASE_URL",
                cluster.url + "/v1",
                "OPENAI_API_KEY",
                KEY,
                "DECODE_PID",
                "" + decode.pid()));
    Process python = tests.redirectErrorStream(true).redirectOutput(log.toFile()).start();
    try {
      assertThat(python.waitFor()).as(Files.readString(log)).isZero();
    } finally {
      python.destroyForcibly();
    }
    decode.kill();
  }

  @Nested
  class Java extends JavaClientCalls {
    Java() {
      super(cluster.url + "/v1", KEY, MODEL, decode::kill);
    }
  }
}
