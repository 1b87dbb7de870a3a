package dev.baton.router;

import static dev.baton.router.Scripts.pausesAfter;
import static dev.baton.router.Scripts.says;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.baton.model.ModelFolder;
import dev.baton.protocol.Fingerprint;
import dev.baton.protocol.Generation;
import dev.baton.protocol.ModelIdentity;
import dev.baton.protocol.NodeState;
import dev.baton.protocol.Role;
import dev.baton.protocol.Wire;
import dev.baton.router.pool.Pools;
import dev.baton.router.standin.Engine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.util.FileSystemUtils;
import reactor.core.publisher.Sinks;
import tools.jackson.databind.JsonNode;

/**
 * The default pool has Qwen, the pool tiny-llama a Llama, and the pool tuned a copy of that in
 * another folder and no node. A foreign pool's worker lists one of Llama's names too.
 */
class NativePoolsTest {
  private static final Path LLAMA = Rig.MODEL.resolveSibling("llama3");
  private static final ModelFolder FOLDER = ModelFolder.open(LLAMA);
  private static final String CHAT = "'messages':[{'role':'user','content':'Hi'}]";

  private static Path tuned;
  private static FakeNode llama;
  private static FakeNode spare;
  private static Engine foreign;
  private static Rig rig;

  @BeforeAll
  static void start(@TempDir Path scratch) throws IOException {
    tuned = scratch.resolve("tuned");
    FileSystemUtils.copyRecursively(LLAMA, tuned);
    Path template = Files.writeString(scratch.resolve("own.jinja"), "Q: {{ messages[0].content }}");
    llama = new FakeNode("l1", Role.DECODE, FOLDER.tokenizerDigest());
    spare = new FakeNode("l2", Role.DECODE, FOLDER.tokenizerDigest());
    foreign = new Engine("big", "", Role.DECODE);
    foreign.workers.getFirst().reboot("{'data':[{'id':'big'},{'id':'llama'}]}");
    rig =
        Rig.own(
            "--baton.pools.big.kind=vllm",
            "--baton.pools.big.decode-url=" + foreign.urls(Role.DECODE),
            "--baton.pools.tiny-llama.model=" + LLAMA,
            "--baton.pools.tiny-llama.served-model-name=meta/llama, llama",
            "--baton.pools.tiny-llama.chat-template=" + template,
            "--baton.pools.tiny-llama.max-model-len=1k",
            "--baton.pools.tiny-llama.decode-url=" + llama.url() + "," + spare.url(),
            "--baton.pools.tuned.model=" + tuned,
            "--baton.pools.tuned.served-model-name=tuned");
  }

  @AfterAll
  static void stop() {
    rig.close();
    llama.close();
    spare.close();
    foreign.close();
  }

  @BeforeEach
  void reset() {
    spare.reset("-off");
    spare.state = NodeState.CORDONED;
    llama.reset("");
    llama.identity = identity(LLAMA);
    llama.script = says(FOLDER.eosTokens().iterator().next());
    rig.script(says(rig.eos));
    await()
        .until(() ->
            rig.node("l1").path("state").asString("").equals("ready")
                && rig.node("l2-off").has("state"));
  }

  @Test
  void everyNameIsListedOnceWithItsOwnLength() {
    JsonNode models = rig.get("/v1/models").json();

    assertThat(models.findValuesAsString("id"))
        .containsExactly("test/tiny", "big", "meta/llama", "llama", "tuned");
    assertThat(models.findValues("max_model_len"))
        .extracting(JsonNode::toString)
        .containsExactly("100000", "null", "1000", "1000", "null");
    assertThat(rig.chat(",'model':'gpt'").error(404, "model")).contains("test/tiny", "meta/llama");
  }

  @Test
  void aPoolHasItsOwnTemplateTokenizerAndLengthAndAnswersUnderItsFirstName() {
    Reply reply = rig.chat(",'model':'llama'");

    assertThat(reply.json().get("model").asString()).isEqualTo("meta/llama");
    Generation order = llama.orders.getFirst().generation();
    String tokens =
        "'tokens':" + rig.post("/tokenize", "{'model':'llama'," + CHAT + "}").json().get("tokens");
    assertThat(
            rig.post("/detokenize", "{'model':'llama'," + tokens + "}")
                .json()
                .get("prompt")
                .asString())
        .isEqualTo("Q: Hi");
    assertThat(order.tokens().length + order.maxTokens()).isEqualTo(1000);
    assertThat(rig.promptOf(rig.chat(""))).contains("<|im_start|>user");
    assertThat(rig.chat(",'model':'llama','max_tokens':1000").json().at("/error/code").asString())
        .isEqualTo("context_length_exceeded");
  }

  @Test
  void aStoredConversationMayGoOnWithAnotherModel() {
    String id = rig.post("/v1/responses", "{'input':'Before'}").json().get("id").asString();

    Reply next =
        rig.post(
            "/v1/responses", "{'model':'llama','input':'x','previous_response_id':'" + id + "'}");

    assertThat(next.json().get("model").asString()).isEqualTo("meta/llama");
    assertThat(llama.orders).hasSize(1);
    assertThat(rig.get("/v1/responses/" + id).json().get("model").asString())
        .isEqualTo("test/tiny");
    rig.takeOrders();
  }

  @Test
  void aModelWithNoNodeIsNamedAndLeavesTheRouterReady() {
    assertThat(rig.chat(",'model':'tuned'").error(503, null)).contains("available for tuned");
    assertThat(rig.post("/tokenize", "{'model':'tuned','prompt':'a'}").status()).isEqualTo(200);
    assertThat(rig.get("/health").status()).isEqualTo(200);
  }

  @Test
  void choicesFromTwoRevisionsNameBoth() {
    Fingerprint old = llama.fingerprint;
    Sinks.Empty<Void> bothBegun = Sinks.empty();
    spare.reset("");
    spare.identity = identity(Path.of("/models/next"));
    spare.fingerprint = new Fingerprint(Wire.VERSION, "next", old.tokenizer(), "rope", "bf16", 64);
    for (FakeNode node : List.of(llama, spare)) {
      node.maxSequences = 1;
      node.script = pausesAfter(1, new int[] {30}, bothBegun.asMono());
    }
    await().until(() -> rig.node("l2").path("state").asString("").equals("ready"));

    String batch = "{'model':'llama','max_tokens':2,'prompt':[[5],[6]]}";
    CompletableFuture<Reply> reply = rig.send(rig.postOf("/v1/completions", batch));
    await().until(() -> llama.orders.size() + spare.orders.size() == 2);
    bothBegun.tryEmitEmpty().orThrow();

    assertThat(reply.join().json().get("system_fingerprint").asString().split(",", -1))
        .containsExactlyInAnyOrder("llama3:" + old.digest(), "next:" + spare.fingerprint.digest());
  }

  @Test
  void aListedNodeWithAnotherPoolsFineTuneIsNoRevision() {
    llama.identity = identity(tuned);

    assertThat(rig.node("l1").get("problem").asString())
        .contains("it serves " + tuned, "models/llama3", "another pool's");
  }

  @Test
  void aNodeThatNoPoolListsGoesByItsNameOrElseItsModel() {
    ModelIdentity elsewhere = identity(Path.of("/mnt/copy"));

    assertThat(placeOf(identity(LLAMA))).isEqualTo("tiny-llama");
    assertThat(placeOf(identity(tuned))).isEqualTo("tuned");
    assertThat(placeOf(elsewhere.servedAs(List.of("llama")))).isEqualTo("tiny-llama");
    assertThatThrownBy(() -> placeOf(elsewhere))
        .hasMessageContainingAll("/mnt/copy", "'meta/llama'", "'tuned'", "--served-model-name");
    assertThatThrownBy(() -> placeOf(elsewhere.servedAs(List.of("other"))))
        .hasMessageContainingAll("/mnt/copy as 'other'", "'test/tiny'");
    assertThatThrownBy(() -> placeOf(elsewhere.servedAs(List.of("test/tiny"))))
        .hasMessageContainingAll("/mnt/copy", "models/qwen3", "tokenizers differ");
    assertThatThrownBy(() -> placeOf(ModelIdentity.of(Path.of("/mnt/big"), "wider")))
        .hasMessageContainingAll("/mnt/big", "models/qwen3", "models/llama3");
  }

  private static String placeOf(ModelIdentity model) {
    return rig.bean(Pools.class).placeOf(model, llama.fingerprint).name();
  }

  private static ModelIdentity identity(Path folder) {
    return ModelIdentity.of(folder, FOLDER.config().shape());
  }
}
