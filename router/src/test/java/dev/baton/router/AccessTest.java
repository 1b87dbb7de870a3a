package dev.baton.router;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AccessTest {
  @RegisterExtension static final Rig rig = Rig.SHARED;

  @ParameterizedTest
  @CsvSource({
    "POST,/v1/chat/completions",
    "POST,/v1/completions",
    "POST,/%761/completions",
    "POST,/v1;a=b/completions",
    "POST,/tokenize",
    "POST,/detokenize",
    "GET,/v1/models",
    "GET,/v1/models/test/tiny"
  })
  void anInferenceRouteNeedsTheKey(String method, String path) {
    HttpRequest.Builder request =
        rig.keyless(path).method(method, BodyPublishers.ofString("{\"prompt\":\"a\"}"));
    Reply reply = rig.send(request).join();
    assertThat(reply.error(401, null)).contains("Authorization: Bearer");
    assertThat(reply.json().at("/error/code").stringValue()).isEqualTo("invalid_api_key");
    assertThat(reply.header("www-authenticate")).isEqualTo("Bearer");
    assertThat(rig.takeOrders()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"Bearer", "Bearer sk-tes", "Bearer sk-test1", "Bearer SK-TEST", Rig.KEY})
  void aWrongKeyIsRefusedAndNotRepeated(String header) {
    assertThat(models(header).error(401, null)).doesNotContainIgnoringCase("sk-");
  }

  @ParameterizedTest
  @ValueSource(strings = {"Bearer ", "bearer ", "Bearer   "})
  void theSchemeMayBeWrittenAsHttpAllows(String scheme) {
    assertThat(models(scheme + Rig.KEY).status()).isEqualTo(200);
  }

  @ParameterizedTest
  @ValueSource(strings = {"/health", "/metrics"})
  void probesAndMetricsNeedNoKey(String path) {
    assertThat(rig.send(rig.keyless(path)).join().status()).isEqualTo(200);
  }

  private static Reply models(String authorization) {
    return rig.send(rig.keyless("/v1/models").header("authorization", authorization)).join();
  }
}
