package dev.baton.model.hub;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AccessTest extends HubFixture {
  @Test
  void theTokenGoesToTheHubAndNotToWhereItRedirects() {
    hub.gateToken = "hf_secret";
    environment.put("HF_TOKEN", "hf_secret\n");
    resolve();
    assertThat(hub.weightReads())
        .singleElement()
        .extracting(MockHub.Request::authorization)
        .isNull();
  }

  @Test
  void theTokenFileServesUnlessTheVariableIsSet() throws IOException {
    hub.gateToken = "hf_secret";
    Path folder = Files.createDirectories(home.resolve(".cache/huggingface"));
    Files.writeString(folder.resolve("token"), "hf_secret\r\n");
    environment.put("HF_TOKEN", "hf_other");
    assertRefused(this::resolve, "gated", "your token");
    environment.put("HF_TOKEN", "");
    assertThat(resolve().resolve(WEIGHTS)).exists();
  }

  @Test
  void aMalformedTokenIsNotRepeated() {
    environment.put("HF_TOKEN", "hf_secret\nhf_second");
    assertThatThrownBy(this::resolve)
        .hasMessageContaining("HF_TOKEN")
        .hasMessageNotContaining("hf_secret");
  }

  @Test
  void requestsGoThroughTheProxy() throws IOException {
    hub.mirror = true;
    try (MockHub behindProxy = new MockHub("llama3")) {
      environment.put("HF_ENDPOINT", behindProxy.address());
      environment.put("http_proxy", hub.address());
      assertThat(resolve().resolve(WEIGHTS)).exists();
      assertThat(behindProxy.requests).isEmpty();
    }
  }

  @Test
  void aProxyThatWantsALoginIsNotMistakenForTheHub() {
    hub.failsWith = 407;
    environment.put("http_proxy", hub.address());
    assertRefused(this::resolve, "proxy", "user:password");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "''|true",
        "*|false",
        "localhost, .corp.test|false",
        "HUB.corp.test|false",
        "*.corp.test|false",
        "hub.corp.test:8443|false",
        "orp.test|true",
        "a.test,,b.test|true"
      })
  void noProxyExemptsHostsAndTheirSubdomains(String exempt, boolean proxied) {
    var settings = new HubSettings(Map.of("HTTPS_PROXY", "proxy.test:3128", "NO_PROXY", exempt));
    assertThat(
            new Connections(settings)
                .proxyFor(URI.create("https://hub.corp.test:8443/a"))
                .orElse(null))
        .isEqualTo(proxied ? URI.create("http://proxy.test:3128") : null);
  }
}
