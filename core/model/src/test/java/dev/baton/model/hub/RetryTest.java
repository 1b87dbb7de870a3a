package dev.baton.model.hub;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.model.hub.MockHub.Hiccup;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RetryTest extends HubFixture {
  @ParameterizedTest
  @CsvSource({
    "429, false, HEAD, config.json",
    "500, false, HEAD, tokenizer_config.json",
    "502, false, HEAD, model.safetensors",
    "408, false, GET, tokenizer.json",
    "504, false, GET, model.safetensors",
    "429, true, GET, model.safetensors",
    "503, true, GET, model.safetensors"
  })
  void everyKindOfRequestIsRetriedFiveTimes(
      int status, boolean atStore, String method, String file) {
    for (int i = 0; i < 5; i++) {
      hub.hiccups.add(
          new Hiccup(
              it -> it.atStore() == atStore && it.method().equals(method) && it.file().equals(file),
              status,
              Map.of()));
    }
    assertThat(resolve().resolve(file)).hasBinaryContent(hub.files.get(file));
    assertThat(waitedSeconds).containsExactly(1L, 2L, 4L, 8L, 8L);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "429|ratelimit|\"resolvers\";r=0;t=55|56",
        "429|RateLimit|\"resolvers\"; r=12; t=55|1",
        "503|RateLimit|\"resolvers\";r=0;t=55|1",
        "429|Retry-After|30|31",
        "503|Retry-After|7|8",
        "503|Retry-After|soon|1"
      })
  void theHubsHeadersSetTheWait(int status, String header, String value, long seconds) {
    hub.hiccups.add(new Hiccup(_ -> true, status, Map.of(header, value)));
    resolve();
    assertThat(waitedSeconds).containsExactly(seconds);
  }

  @Test
  void aLimitThatLastsIsNamed() {
    hub.hiccups.add(new Hiccup(_ -> true, 429, Map.of("Retry-After", "86400")));
    assertRefused(this::resolve, "429", "rate limit");
    assertThat(waitedSeconds).isEmpty();

    hub.failsWith = 429;
    assertRefused(this::resolve, "429", "rate limit");
    assertThat(waitedSeconds).hasSize(5);
  }

  @Test
  void aCachedModelDoesNotWaitForTheHub() {
    Path cached = resolve();
    hub.failsWith = 429;
    assertThat(resolve()).isEqualTo(cached);
    assertThat(waitedSeconds).isEmpty();
  }

  @Test
  void aCachedCommitDoesNotWaitToAskForFilesThatItMayLack() {
    hub.mirror = true; // whose 404 is not remembered
    Path cached = resolve(MockHub.ID, hub.commit, Hub.Files.ALL);
    hub.failsWith = 429;
    assertThat(resolve(MockHub.ID, hub.commit, Hub.Files.ALL)).isEqualTo(cached);
    assertThat(waitedSeconds).isEmpty();
  }

  @Test
  void aPublicModelDownloadsThoughTheTokenHasExpired() throws IOException {
    logInAndExpire();
    assertThat(resolve().resolve(WEIGHTS)).exists();
    assertThat(hub.requests).filteredOn(request -> request.authorization() != null).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {MockHub.ID, "acme/private"})
  void anyOtherSaysToLogInAgain(String id) throws IOException {
    logInAndExpire();
    hub.gateToken = "hf_new";
    assertRefused(() -> resolve(id, "main", Hub.Files.ALL), "expired", "log in again");
  }

  @Test
  void soDoesATokenThatExpiresDuringTheDownload() {
    hub.gateToken = "hf_secret";
    environment.put("HF_TOKEN", "hf_secret");
    hub.hiccups.add(new Hiccup(it -> it.method().equals("GET"), 401, Map.of()));
    assertRefused(this::resolve, "expired", "log in again");
  }

  private void logInAndExpire() throws IOException {
    Path folder = Files.createDirectories(home.resolve(".cache/huggingface"));
    Files.writeString(folder.resolve("token"), "hf_oauth_old");
    hub.expiredToken = "hf_oauth_old";
  }
}
