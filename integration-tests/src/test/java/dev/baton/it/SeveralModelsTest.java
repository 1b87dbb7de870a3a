package dev.baton.it;

import static dev.baton.it.SeveralModels.FOREIGN;
import static dev.baton.it.SeveralModels.LLAMA;
import static dev.baton.it.SeveralModels.QWEN;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.protocol.Wire;
import java.net.http.HttpResponse;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import tools.jackson.databind.JsonNode;

/** The last test kills a model's only node. */
@Tag("slow")
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class SeveralModelsTest {
  private static final int[] PROMPT = Completion.prompt(21, 70);

  private static SeveralModels models;

  @BeforeAll
  static void start() throws Exception {
    models = new SeveralModels();
  }

  @AfterAll
  static void stop() throws Exception {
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

  private static CompletableFuture<Completion> ask(String model) {
    return models.router.complete(SeveralModels.request(model, PROMPT, 24));
  }
}
