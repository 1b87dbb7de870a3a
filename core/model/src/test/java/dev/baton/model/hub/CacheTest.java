package dev.baton.model.hub;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.model.ModelFolder;
import dev.baton.model.Weights;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CacheTest extends HubFixture {
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void onlyTheNeededFilesArriveInTheStandardLayout(boolean mirror) throws IOException {
    hub.mirror = mirror;
    hub.files.put("consolidated.safetensors", new byte[9]);
    hub.files.put("chat_template.json", "{}".getBytes(UTF_8));
    Path snapshot = resolve();
    assertThat(snapshot).isEqualTo(repository().resolve("snapshots").resolve(hub.commit));
    assertThat(snapshot.toFile().list())
        .containsExactlyInAnyOrder(
            "config.json",
            "generation_config.json",
            "tokenizer.json",
            "tokenizer_config.json",
            "chat_template.jinja",
            "chat_template.json",
            WEIGHTS);
    for (String name : snapshot.toFile().list()) {
      assertThat(Files.readSymbolicLink(snapshot.resolve(name)))
          .hasToString("../../blobs/" + hub.hash(name));
      assertThat(snapshot.resolve(name)).hasBinaryContent(hub.files.get(name));
    }
    assertThat(Files.readString(repository().resolve("refs/main"))).isEqualTo(hub.commit);
    assertThat(
            Files.exists(
                repository().resolve(".no_exist/" + hub.commit + "/special_tokens_map.json")))
        .isEqualTo(!mirror);
  }

  @Test
  void shardsAndATemplateInASubfolderArrive() throws IOException {
    serve("qwen2");
    hub.files.put("additional_chat_templates/tool_use.jinja", "tools".getBytes(UTF_8));
    Path snapshot = resolve();
    assertThat(snapshot.resolve("additional_chat_templates/tool_use.jinja")).hasContent("tools");
    try (Weights weights = ModelFolder.open(snapshot).mapWeights()) {
      assertThat(weights.model().layers()).hasSize(2);
    }
  }

  @Test
  void aRouterFetchesNoWeights() {
    assertThat(ModelFolder.open(resolve(MockHub.ID, "main", Hub.Files.WITHOUT_WEIGHTS)).eosTokens())
        .containsExactly(399);
    assertThat(hub.requests).noneMatch(request -> request.file().contains("safetensors"));
  }

  @Test
  void aCachedBranchCostsOneLookupAndACachedCommitNone() {
    Path snapshot = resolve();
    hub.requests.clear();
    assertThat(resolve(MockHub.ID, hub.commit, Hub.Files.ALL)).isEqualTo(snapshot);
    assertThat(hub.requests).isEmpty();
    assertThat(resolve()).isEqualTo(snapshot);
    assertThat(hub.requests)
        .extracting(request -> request.method() + " " + request.file())
        .containsOnly("HEAD config.json");
  }

  @Test
  void aMovedBranchGivesANewSnapshotThatSharesUnchangedFiles() {
    resolve();
    hub.commit = "b".repeat(40);
    hub.files.put("chat_template.jinja", "new".getBytes(UTF_8));
    assertThat(resolve().resolve("chat_template.jinja")).hasContent("new");
    assertThat(repository().resolve("refs/main")).hasContent(hub.commit);
    assertThat(hub.weightReads()).hasSize(1);
  }

  @Test
  void aRevisionMayHoldSlashes() {
    resolve(MockHub.ID, "refs/pr/1", Hub.Files.ALL);
    assertThat(repository().resolve("refs/refs/pr/1")).hasContent(hub.commit);
  }

  @Test
  void aDeletedBlobIsFetchedAgain() throws IOException {
    Files.delete(resolve().resolve(WEIGHTS).toRealPath());
    assertThat(resolve().resolve(WEIGHTS)).hasBinaryContent(hub.files.get(WEIGHTS));
  }

  @Test
  void theCachedSnapshotServesWhenTheHubFailsRefusesOrIsGone() {
    Path snapshot = resolve();
    hub.gateToken = "hf_secret";
    assertThat(resolve()).isEqualTo(snapshot);
    hub.failsWith = 503;
    assertThat(resolve()).isEqualTo(snapshot);
    hub.close();
    assertThat(resolve()).isEqualTo(snapshot);
  }

  @Test
  void anUpdateThatFailsLeavesTheFormerSnapshotInUse() {
    Path former = resolve();
    hub.commit = "b".repeat(40);
    hub.files.put(WEIGHTS, Arrays.copyOf(hub.files.get(WEIGHTS), 1000));
    hub.weightsInTransit = bytes -> new byte[bytes.length];
    assertThat(resolve()).isEqualTo(former);
  }

  @Test
  void offlineAsksNothingAndNeedsEveryShard() throws IOException {
    serve("qwen2");
    Path snapshot = resolve();
    hub.requests.clear();
    environment.put("HF_HUB_OFFLINE", "True");
    assertThat(resolve()).isEqualTo(snapshot);
    Files.delete(snapshot.resolve("model-00003-of-00003.safetensors"));
    assertRefused(this::resolve, "HF_HUB_OFFLINE", MockHub.ID);
    assertThat(resolve(MockHub.ID, "main", Hub.Files.WITHOUT_WEIGHTS)).isEqualTo(snapshot);
    assertThat(hub.requests).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "HF_HUB_CACHE,~/x,x",
    "HF_HOME,~/x/,x/hub",
    "XDG_CACHE_HOME,~/x,x/huggingface/hub",
    "HF_HOME,'',.cache/huggingface/hub"
  })
  void theEnvironmentPlacesTheCache(String variable, String value, String cache) {
    environment.put(variable, value);
    assertThat(resolve()).startsWithRaw(home.resolve(cache).resolve("models--acme--tiny"));
  }
}
