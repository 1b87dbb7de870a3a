package dev.baton.router;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("slow")
class KeylessAccessTest {
  private static final Rig keyless = Rig.own("--baton.api-key=");

  @AfterAll
  static void stop() {
    keyless.close();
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
