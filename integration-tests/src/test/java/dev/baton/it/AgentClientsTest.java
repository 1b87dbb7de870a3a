package dev.baton.it;

import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.model.hub.Hub;
import dev.baton.protocol.Wire;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.node.ObjectNode;

/** Agents' clients, given only a base URL, a key and a model's name, against real weights. */
@Tag("slow")
class AgentClientsTest {
  private static final int CLIENTS = 7;

  /** One conversation of two questions: the cities for which the tool ran, and the answers. */
  private record Loop(String client, boolean streamed, List<String> calls, List<String> answers) {}

  /** The first has no tools in its template, and the second has. */
  @ParameterizedTest
  @ValueSource(strings = {"HuggingFaceTB/SmolLM2-135M-Instruct", "ibm-granite/granite-4.0-350m"})
  @Timeout(value = 10, unit = TimeUnit.MINUTES)
  void eachFinishesALoopWithAToolStreamedOrNot(String model, @TempDir Path folder)
      throws Exception {
    ClientScripts.assumeInstalled();
    try (Cluster cluster =
            Cluster.up(
                "--model=" + greedy(model, folder),
                "--served-model-name=" + model,
                "--api-key=" + Installation.API_KEY,
                "--operator-token=" + Installation.OPERATOR_TOKEN,
                "--disaggregate=always",
                "--kv-blocks=512");
        Recorder recorder = new Recorder(cluster.url)) {
      Map<String, List<Loop>> loops = converse(recorder, model);

      assertThat(loops).hasSize(CLIENTS);
      loops.forEach((client, both) -> {
        assertThat(both).as(client).extracting(Loop::streamed).containsOnly(false, true);
        Loop first = both.getFirst();
        assertThat(first.calls).as("%s", first).isNotEmpty().isEqualTo(both.getLast().calls);
        assertThat(first.answers)
            .as("%s", first)
            .hasSize(2)
            .doesNotContain("")
            .isEqualTo(both.getLast().answers);
      });
      assertThat(cluster.total("prefill", "promptTokensComputed")).isPositive();
      cluster.awaitClean();
      ClientScripts.assertAsPublished(recorder.answers);
    }
  }

  private static Map<String, List<Loop>> converse(Recorder router, String model) throws Exception {
    Map<String, String> variables =
        Map.of(
            "MODEL",
            model,
            "OPENAI_BASE_URL",
            router.url + "/v1",
            "OPENAI_API_KEY",
            Installation.API_KEY,
            "ANTHROPIC_BASE_URL",
            router.url.toString(),
            "ANTHROPIC_API_KEY",
            Installation.API_KEY);
    try (var threads = Executors.newVirtualThreadPerTaskExecutor()) {
      Future<List<String>> node =
          threads.submit(() -> ClientScripts.run(variables, "js/agent_loops.cjs"));
      List<String> lines = new ArrayList<>(ClientScripts.run(variables, "python/agent_loops.py"));
      lines.addAll(node.get());
      return lines.stream()
          .map(line -> Wire.JSON.readValue(line, Loop.class))
          .collect(groupingBy(Loop::client));
    }
  }

  /** The model, with a default temperature of 0, so that the clients' defaults sample nothing. */
  private static Path greedy(String model, Path folder) throws IOException {
    Path published =
        Hub.fromEnvironment(System.getenv()).resolve(model, "main", Hub.Files.ALL, (_, _, _) -> {});
    try (Stream<Path> files = Files.list(published)) {
      for (Path file : files.toList()) {
        Path own = folder.resolve(file.getFileName());
        if (file.endsWith("generation_config.json")) {
          Wire.JSON.writeValue(own, ((ObjectNode) Wire.JSON.readTree(file)).put("temperature", 0));
        } else {
          Files.createSymbolicLink(own, file);
        }
      }
    }
    return folder;
  }
}
