package dev.baton.router;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.http.HttpRequest;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("slow")
class KeylessAccessTest {
  private static final Rig keyless =
      Rig.own(
          "--baton.api-key=",
          "--baton.allowed-origins=[\"https://app.test\", \"http://other.test:81\"]");

  @AfterAll
  static void stop() {
    keyless.close();
  }

  @Test
  void anAllowedPageMayReadTheApiAndNoOtherRoute() {
    Reply preflight =
        keyless
            .send(
                keyless
                    .keyless("/v1/messages")
                    .method("OPTIONS", HttpRequest.BodyPublishers.noBody())
                    .header("origin", "https://app.test")
                    .header("access-control-request-method", "POST")
                    .header("access-control-request-headers", "x-api-key"))
            .join();

    assertThat(preflight.status()).isEqualTo(200);
    assertThat(preflight.header("access-control-allow-headers")).isEqualTo("x-api-key");
    assertThat(allowedAt("/v1/models")).isEqualTo("https://app.test");
    assertThat(allowedAt("/v1/missing")).isEqualTo("https://app.test");
    assertThat(allowedAt("/admin/cluster")).isNull();
    assertThat(allowedAt("/metrics")).isNull();
  }

  private static String allowedAt(String path) {
    return keyless
        .send(keyless.keyless(path).header("origin", "https://app.test"))
        .join()
        .header("access-control-allow-origin");
  }

  @Test
  void eachKeyHasStoredResponsesOfItsOwn() {
    keyless.script(Scripts.says(keyless.eos));
    String id = keyless.post("/v1/responses", "{'input':'Hi'}").json().get("id").stringValue();
    HttpRequest.Builder stranger =
        keyless.keyless("/v1/responses/" + id).header("x-api-key", "other");

    assertThat(keyless.get("/v1/responses/" + id).status()).isEqualTo(200);
    assertThat(keyless.send(stranger).join().error(404, null)).contains("another API key");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          200 | 127.0.0.1:8000 | Accept: */*
          200 | proxy.test     | X-Forwarded-For: 192.0.2.1
          200 | 127.0.0.1:8000 | Origin: http://127.0.0.1:8000
          200 | 127.0.0.1:8000 | Origin: https://localhost:3000
          200 | [::1]:8000     | Origin: http://[::1]:8000
          200 | 127.0.0.1:8000 | Origin: chrome-extension://abc
          403 | 127.0.0.1:8000 | Origin: https://page.test
          200 | 127.0.0.1:8000 | Origin: https://app.test
          200 | 127.0.0.1:8000 | Origin: http://other.test:81
          403 | 127.0.0.1:8000 | Origin: http://app.test
          403 | 127.0.0.1:8000 | Origin: null
          403 | page.test:8000 | Origin: http://page.test:8000
          403 | 127.0.0.1:8000 | Origin: http://localhost.page.test
          """)
  void programsAndLocalPagesAreServedAndOtherHostsPagesAreNot(
      int status, String host, String header) throws IOException {
    assertThat(keyless.statusOf("GET /v1/models", "Host: " + host, header)).isEqualTo(status);
  }

  @ParameterizedTest
  @ValueSource(strings = {"/v1/chat/completions", "/v1/completions", "/tokenize", "/detokenize"})
  void aForeignPageCanPostToNoInferenceRoute(String path) throws IOException {
    assertThat(keyless.statusOf("POST " + path, "Host: localhost", "Origin: https://page.test"))
        .isEqualTo(403);
  }

  @Test
  void aKeyAdmitsAnyPage() throws IOException {
    String key = "Authorization: Bearer " + Rig.KEY;
    assertThat(Rig.SHARED.statusOf("GET /v1/models", "Host: a.test", "Origin: https://a.test", key))
        .isEqualTo(200);
  }
}
