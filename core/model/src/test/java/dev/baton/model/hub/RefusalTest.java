package dev.baton.model.hub;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RefusalTest extends HubFixture {
  @Test
  void aFolderStandsForItself() throws IOException {
    Path folder = Files.createDirectory(home.resolve("my model"));
    assertThat(resolve(folder + "/", "main", Hub.Files.ALL)).isEqualTo(folder);
    assertThat(resolve("~/my model", "v2", Hub.Files.ALL)).isEqualTo(folder);
    assertThat(hub.requests).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "./tiny, main, There is no folder",
    "~/tiny, main, There is no folder",
    "models/acme/tiny, main, There is no folder",
    "acme/tiny:latest, main, is not a hub id",
    "https://hub.test/acme/tiny, main, id alone",
    "' ', main, empty",
    "acme/tiny, ../main, is not a branch"
  })
  void aNameThatCannotBeOnTheHubIsRefusedWithoutAsking(
      String model, String revision, String words) {
    assertRefused(() -> resolve(model, revision, Hub.Files.ALL), words);
    assertThat(hub.requests).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void anUnknownIdMayBeAMistypedFolderOrPrivateAndLeavesNoTrace(boolean mirror) {
    hub.mirror = mirror;
    assertRefused(
        () -> resolve("models/tiny", "main", Hub.Files.ALL),
        "no folder",
        "no model models/tiny",
        "HF_TOKEN");
    assertThat(home).isEmptyDirectory();
  }

  @Test
  void aGatedModelSaysWhereToAcceptItsTerms() {
    hub.gateToken = "hf_secret";
    assertRefused(this::resolve, "gated", hub.address() + "/acme/tiny", "set HF_TOKEN");
  }

  @Test
  void anUnknownRevisionIsNamed() {
    assertRefused(
        () -> resolve(MockHub.ID, "v9", Hub.Files.ALL), "no branch, tag or commit \"v9\"");
  }

  @Test
  void anUnreachableHubIsNamed() {
    hub.close();
    assertRefused(this::resolve, MockHub.ID, hub.address());
  }

  @Test
  void anUnsupportedArchitectureIsRefusedFromItsConfigAlone() {
    hub.files.put("config.json", "{\"architectures\": [\"MambaForCausalLM\"]}".getBytes(UTF_8));
    assertRefused(this::resolve, "MambaForCausalLM");
    assertThat(hub.requests).extracting(MockHub.Request::file).containsOnly("config.json");
  }

  @ParameterizedTest
  @ValueSource(strings = {"config.json", "tokenizer.json", WEIGHTS})
  void aFileThatTheModelLacksIsNamed(String name) {
    hub.files.remove(name);
    assertRefused(this::resolve, MockHub.ID, name);
    assertThat(hub.weightReads()).isEmpty();
  }

  @Test
  void aServerThatIsNoHubIsToldApart() {
    hub.commit = "latest";
    assertRefused(this::resolve, "HF_ENDPOINT");
  }

  @ParameterizedTest
  @CsvSource({
    "HF_ENDPOINT,hub.test",
    "HF_HUB_ETAG_TIMEOUT,soon",
    "http_proxy,socks5://127.0.0.1:1",
    "SSL_CERT_FILE,~/none.pem"
  })
  void anUnusableVariableIsNamed(String variable, String value) {
    environment.put(variable, value);
    assertRefused(this::resolve, variable);
  }
}
