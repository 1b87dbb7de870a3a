package dev.baton.it;

import static dev.baton.it.SeveralModels.FOREIGN;
import static dev.baton.it.SeveralModels.LLAMA;
import static dev.baton.it.SeveralModels.QWEN;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assumptions.assumeThat;
import static org.awaitility.Awaitility.await;

import dev.baton.protocol.Wire;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** The last test kills a model's only node. */
@Tag("slow")
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class SeveralModelsTest {
  private static final int[] PROMPT = Completion.prompt(21, 70);

  private static SeveralModels models;
  @TempDir private static Path folder;
  private static Prometheus prometheus;

  @BeforeAll
  static void start() throws Exception {
    models = new SeveralModels();
  }

  @AfterAll
  static void stop() throws Exception {
    if (prometheus != null) {
      prometheus.close();
    }
    if (models != null) {
      models.close();
    }
  }

  @Test
  @Order(1)
  void eachModelAnswersAsItsOwnIdleNodeDoes() {
    List<JsonNode> llama = Reference.of(Completion.request(PROMPT, 24)).content();
    List<JsonNode> qwen = models.foreign.complete(Completion.request(PROMPT, 24)).join().content();
    assertThat(qwen).isNotEqualTo(llama);

    List<CompletableFuture<Completion>> atOnce =
        Stream.of(LLAMA, QWEN, "qwen", FOREIGN).map(SeveralModelsTest::ask).toList();

    List<Completion> answers = atOnce.stream().map(CompletableFuture::join).toList();
    assertThat(answers).extracting(Completion::content).containsExactly(llama, qwen, qwen, qwen);
    assertThat(answers)
        .extracting(answer -> answer.body().required("model").asString())
        .containsExactly(LLAMA, QWEN, QWEN, FOREIGN);
  }

  @Test
  @Order(2)
  void aChatTakesItsOwnModelsTemplateAndTokenizer() {
    Map<String, Object> chat =
        Map.of(
            "messages",
            List.of(Map.of("role", "user", "content", "Hello, who is there?")),
            "seed",
            5,
            "max_tokens",
            12,
            "return_token_ids",
            true);
    Completion own = models.foreign.complete(chat).join();
    Map<String, Object> named = new HashMap<>(chat);
    named.put("model", QWEN);

    Completion routed = models.router.complete(named).join();

    assertThat(routed.content()).isEqualTo(own.content());
    assertThat(routed.body().required("prompt_token_ids"))
        .isEqualTo(own.body().required("prompt_token_ids"));
  }

  @Test
  @Order(3)
  void anAnswerAndTheClusterViewNameTheNodesWeights() {
    String digest = models.qwen.status().fingerprint().digest();

    assertThat(ask(QWEN).join().body().required("system_fingerprint").asString())
        .isEqualTo("qwen3:" + digest);
    JsonNode node = models.router.node(models.qwen.status().id());
    assertThat(Stream.of("pool", "model", "digest").map(field -> node.required(field).asString()))
        .containsExactly("small-qwen", SeveralModels.QWEN_FOLDER, digest);
    assertThat(models.qwen.status().model().servedName()).isEqualTo(QWEN);
    assertThat(models.llama.status().fingerprint().digest()).isNotEqualTo(digest);
  }

  @Test
  @Order(8)
  void eachModelHasItsOwnFiguresInPrometheusAndNoneIsCountedTwice() throws IOException {
    // Only an outage's alert is hurried. The foreign worker is scraped as a vLLM server would be.
    String rules =
        Files.readString(Prometheus.RULES)
            .replaceFirst("(?s)(alert: BatonModelDown.*?for:) 2m", "$1 1s");
    prometheus =
        new Prometheus(
            models.router.url,
            List.of(models.llama.url, models.qwen.url, models.foreign.url),
            Files.writeString(folder.resolve("alerts.yaml"), rules),
            folder);
    Map<String, Integer> asked = Map.of(LLAMA, 1, QWEN, 2, FOREIGN, 3);
    List<String> facts = new ArrayList<>();

    asked.forEach((model, times) -> {
      String own = "{model=\"" + model + "\"}";
      double requests = models.router.metric("baton_requests_total" + own) + times;
      double tokens = models.router.metric("baton_generated_tokens_total" + own) + 24 * times;
      IntStream.range(0, times).forEach(_ -> ask(model).join());
      String routed = own.replace("{", "{job=\"baton\",");
      facts.add("sum(baton_requests_total%s) == %s".formatted(routed, requests));
      facts.add("baton_time_to_first_token_seconds_count%s == %s".formatted(routed, requests));
      facts.add("baton_generated_tokens_total%s == %s".formatted(routed, tokens));
      facts.add("baton_requests_queued%s == 0 and baton_serving == 1".formatted(routed));
      // The foreign worker has had requests of its own too.
      Cluster front = model.equals(FOREIGN) ? models.foreign : models.router;
      String vllm = "{model_name=\"" + model + "\"}";
      double made = front.metric("baton_generated_tokens_total" + own);
      facts.add("sum(vllm:generation_tokens_total%s) == %s".formatted(vllm, made));
      facts.add("sum(vllm:request_generation_tokens_sum%s) == %s".formatted(vllm, made));
      facts.add("count(vllm:kv_cache_usage_perc%s) == 1".formatted(vllm));
    });

    facts.add("absent(ALERTS{severity=\"critical\"})");
    awaitTrue(facts);
  }

  @Test
  @Order(9)
  void whileOneModelIsDownTheOthersServeAndTheRouterIsReady() {
    models.llama.kill();

    HttpResponse<String> refusal =
        models.router.post("/v1/completions", SeveralModels.request(LLAMA, PROMPT, 24)).join();

    assertThat(refusal.statusCode()).as(refusal.body()).isEqualTo(503);
    assertThat(ask(QWEN).join().content()).isEqualTo(ask(FOREIGN).join().content());
    assertThat(models.router.get("/health").statusCode()).isEqualTo(200);
    assertThat(Wire.JSON.readTree(models.router.get("/v1/models").body()).findValuesAsString("id"))
        .containsExactly(LLAMA, FOREIGN, QWEN, "qwen");
  }

  @Test
  @Order(10)
  void theModelThatIsDownRaisesItsAlertAlone() {
    assumeThat(prometheus).isNotNull();
    String down = "alertname=\"BatonModelDown\",severity=\"critical\",model=\"" + LLAMA + "\"";

    awaitTrue(List.of("ALERTS{alertstate=\"firing\"," + down + "}"));

    assertThat(
            List.of(
                "count(ALERTS{alertstate=\"firing\"}) == 1",
                "count(ALERTS{severity=\"critical\"}) == 1",
                "count(baton_serving{job=\"baton\"} == 1) == 2"))
        .allMatch(prometheus::hasData);
  }

  @Test
  @Order(20)
  void checkTriesEveryModelAndFailsForTheOneThatIsDown() throws Exception {
    Process check =
        Installation.baton("check", "--url=" + models.router.url).redirectErrorStream(true).start();

    assertThat(new String(check.getInputStream().readAllBytes(), UTF_8))
        .contains(QWEN + " made 4 tokens", FOREIGN + " made 4 tokens", "for " + LLAMA, "503");
    assertThat(check.waitFor()).isEqualTo(1);
  }

  /** JUnit runs a nested class after the tests above. */
  @Nested
  class Console extends ConsolePoolCases {
    @Override
    SeveralModels models() {
      return models;
    }
  }

  private static void awaitTrue(List<String> queries) {
    await()
        .atMost(Cluster.PATIENCE)
        .ignoreExceptions()
        .untilAsserted(
            () -> assertThat(queries).filteredOn(one -> !prometheus.hasData(one)).isEmpty());
  }

  private static CompletableFuture<Completion> ask(String model) {
    return models.router.complete(SeveralModels.request(model, PROMPT, 24));
  }
}
