package dev.baton.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** A line of vLLM's on one host, and its clients on another. */
@EnabledOnOs(OS.LINUX)
@Tag("slow")
class ServeTest {
  private static final String LINE =
      "--host 0.0.0.0 --port=8000 --served_model_name big small --max-model-len 0.2k -tp 1 --enforce-eager --device cpu";

  @TempDir private Path scratch;

  @Test
  void itServesWithTheSecretsThatItPrintsAndRotatesAKey() throws Exception {
    Path keys = Files.writeString(scratch.resolve("keys"), "old\n");
    Path config = Files.writeString(scratch.resolve("serve.yaml"), "api-key-file: " + keys);
    Path log = Installation.newLog("serve");
    ProcessBuilder serve =
        Installation.baton("serve", Installation.TINY_MODEL, "--config=" + config);
    serve.command().addAll(List.of(LINE.split(" ")));
    serve.environment().put("VLLM_API_KEY", "vllms");
    try (Hosts hosts = new Hosts(scratch, 2)) {
      Process baton =
          hosts.at("10.0.0.1").start(serve.redirectErrorStream(true).redirectOutput(log.toFile()));
      await()
          .atMost(Cluster.PATIENCE)
          .until(() -> Files.readString(log).contains("Ctrl-C stops it") || !baton.isAlive());
      String output = Files.readString(log);
      String operator = output.replaceFirst("(?s).*export BATON_OPERATOR_TOKEN=(\\w+).*", "$1");
      Hosts.Host client = hosts.at("10.0.0.2");

      assertThat(output)
          .contains("Baton serves big", "--enforce-eager: ", "export BATON_OPERATOR_TOKEN=")
          .doesNotContain("export BATON_API_KEY", Installation.CLUSTER_TOKEN);
      assertThat(ask(client, operator, "/admin/cluster")).endsWith(" 200");
      assertThat(ask(client, "vllms", "/v1/models")).contains("\"max_model_len\":200");
      assertThat(complete(client, "old")).contains("\"completion_tokens\":2").endsWith(" 200");
      assertThat(complete(client, "new")).endsWith(" 401");

      Files.writeString(keys, "new\n");

      await().atMost(Cluster.PATIENCE).until(() -> complete(client, "new").endsWith(" 200"));
      assertThat(complete(client, "old")).endsWith(" 401");
    }
  }

  private static String complete(Hosts.Host client, String key)
      throws IOException, InterruptedException {
    String body = "{\"model\":\"small\",\"prompt\":\"Hi\",\"max_tokens\":2,\"ignore_eos\":true}";
    return ask(client, key, "/v1/completions -d '" + body + "'");
  }

  /** The body, and then the status. */
  private static String ask(Hosts.Host client, String key, String request)
      throws IOException, InterruptedException {
    String curl = "curl -s --noproxy '*' -w ' %{http_code}' -H \"x-api-key: $0\" 10.0.0.1:8000";
    return client.run("sh", "-c", curl + request, key).strip();
  }
}
