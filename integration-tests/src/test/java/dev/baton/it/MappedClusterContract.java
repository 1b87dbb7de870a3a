package dev.baton.it;

import static dev.baton.it.Completion.prompt;
import static dev.baton.it.Completion.request;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import tools.jackson.databind.JsonNode;

/** A router, a prefill node and a decode node that maps its pool, with checksums on. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class MappedClusterContract {
  static final int BLOCK = 256;
  private static final int CONCURRENCY = 64;

  private final String transport;
  private final int prompts;
  private final int restarts;
  @AutoClose private NodeProcess prefill;
  @AutoClose private NodeProcess decode;
  @AutoClose private Cluster cluster;

  MappedClusterContract(String transport, int prompts, int restarts) {
    this.transport = transport;
    this.prompts = prompts;
    this.restarts = restarts;
  }

  void start(String device, String model, long prefillBlocks) throws IOException {
    Map<String, String> both =
        Map.of(
            "BATON_DEVICE",
            device,
            "BATON_MODEL",
            model,
            "BATON_BLOCK_SIZE",
            "" + BLOCK,
            "BATON_MAX_MODEL_LEN",
            "1024",
            "BATON_MAX_NUM_SEQS",
            "" + CONCURRENCY,
            "BATON_MAX_NUM_BATCHED_TOKENS",
            "400");
    prefill = new NodeProcess("prefill", both, "--kv-blocks=" + prefillBlocks);
    decode = new NodeProcess("decode", both, "--kv-blocks=" + 4 * CONCURRENCY, "--checksums");
    cluster =
        Cluster.routerOver(List.of(prefill, decode), "--model=" + model, "--disaggregate=always");
    awaitLink();
  }

  @Test
  void aPromptIsHandedOffThroughAMapping() {
    long before = link().requiredAt("/handoffTail/count").asLong();

    handOff(-1);

    JsonNode link = link();
    assertThat(link.required("path").asString()).as(link.toString()).isEqualTo("mapped");
    assertThat(link.required("transport").asString()).isEqualTo(transport);
    assertThat(link.required("bytes").asLong()).isPositive();
    assertThat(link.requiredAt("/handoffTail/count").asLong()).isEqualTo(before + 1);
    assertThat(link.requiredAt("/handoffTail/lastSeconds").asDouble()).isPositive();
    assertThat(decode.status().promptTokensComputed()).isZero();
  }

  @Test
  void noCopyOvertakesThePassThatWritesItsSource() {
    long before = link().requiredAt("/handoffTail/count").asLong();

    try (ExecutorService clients = Executors.newFixedThreadPool(CONCURRENCY)) {
      IntStream.range(0, prompts)
          .mapToObj(i ->
              CompletableFuture.runAsync(
                  () -> cluster.complete(request(prompt(i, 520 + i), 3)).join(), clients))
          .toList()
          .forEach(CompletableFuture::join);
    }

    assertThat(link().required("checksumFailures").asLong()).isZero();
    assertThat(link().requiredAt("/handoffTail/count").asLong()).isEqualTo(before + prompts);
    cluster.awaitClean();
  }

  @Test
  void aKilledPrefillNodeGetsItsMemoryAgainWhileItsReaderLives() throws IOException {
    for (int round = 0; round < restarts; round++) {
      handOff(-2 - round);
      prefill.kill();
      prefill.start();
      awaitLink();
    }
    handOff(-2 - restarts);
    assertThat(link().required("path").asString()).isEqualTo("mapped");
  }

  private void handOff(int seed) {
    Completion answer = cluster.complete(request(prompt(seed, 600), 3)).join();
    assertThat(answer.tokens()).hasSize(3);
    assertThat(answer.servedBy("prefill")).isEqualTo(prefill.status().id());
    assertThat(link().requiredAt("/handoffTail/count").asLong()).as(decode::output).isPositive();
  }

  private void awaitLink() {
    String id = prefill.status().id();
    await()
        .atMost(Cluster.PATIENCE)
        .until(() ->
            cluster.links().stream()
                .anyMatch(link ->
                    link.required("from").asString().equals(id)
                        && !link.required("state").asString().equals("negotiating")));
    assertThat(link().required("state").asString()).as(decode::output).isEqualTo("open");
  }

  private JsonNode link() {
    return cluster.links().getFirst();
  }
}
