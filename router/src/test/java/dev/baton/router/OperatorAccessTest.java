package dev.baton.router;

import static dev.baton.router.Scripts.says;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.baton.protocol.trust.Encryption;
import dev.baton.protocol.trust.Trust;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.SocketTimeoutException;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("slow")
class OperatorAccessTest {
  @RegisterExtension static final Rig open = Rig.SHARED;
  @RegisterExtension static final Rig guarded = Rig.strict();

  @ParameterizedTest
  @ValueSource(
      strings = {
        "GET /admin/cluster",
        "GET /%61dmin/cluster",
        "GET /admin;a=b/cluster",
        "POST /admin/nodes/d1/role",
        "POST /admin/nodes/d1/drain"
      })
  void noOtherSecretStandsInForTheOperatorToken(String route) throws IOException {
    assertThat(guarded.statusOf(route, "Host: localhost")).isEqualTo(401);
    for (String other : List.of(Rig.KEY, FakeNode.TOKEN)) {
      assertThat(guarded.statusOf(route, "Host: localhost", bearer(other))).isEqualTo(401);
    }
  }

  @Test
  void theOperatorTokenOpensAdminUnderAnyNameAndNothingElse() throws IOException {
    String token = bearer(Rig.OPERATOR_TOKEN);
    assertThat(guarded.statusOf("GET /admin/cluster", "Host: baton.test", token)).isEqualTo(200);
    assertThat(guarded.statusOf("GET /v1/models", "Host: localhost", token)).isEqualTo(401);
    assertThat(guarded.statusOf("GET /v1/models", "Host: localhost", bearer(FakeNode.TOKEN)))
        .isEqualTo(401);
    assertThat(guarded.statusOf("GET /health", "Host: baton.test")).isEqualTo(200);
    assertThat(guarded.statusOf("GET /metrics", "Host: baton.test")).isEqualTo(200);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          200 | localhost:8000      | Accept: */*
          200 | [::1]:8000          | Sec-Fetch-Site: none
          200 | 127.0.0.1:8000      | Origin: http://127.0.0.1:8000
          403 | 127.0.0.1:8000      | Origin: http://page.test
          403 | 127.0.0.1:8000      | Origin: http://127.0.0.1:3000
          403 | 127.0.0.1:8000      | Origin: null
          403 | localhost:8000      | Sec-Fetch-Site: cross-site
          403 | localhost:8000      | Sec-Fetch-Site: same-site
          403 | page.test:8000      | Origin: http://page.test:8000
          403 | 127.0.0.1.page.test | Sec-Fetch-Site: same-origin
          403 | localhost.page.test | X-Forwarded-Host: localhost
          403 | 127.0.0.1:8000      | X-Forwarded-For: 192.0.2.1
          403 | 127.0.0.1:8000      | Forwarded: for=192.0.2.1
          """)
  void withNoTokenAdminIsClosedToProxiesOtherOriginsAndReboundNames(
      int status, String host, String header) throws IOException {
    assertThat(open.statusOf("GET /admin/cluster", "Host: " + host, header, bearer(Rig.KEY)))
        .isEqualTo(status);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "GET /admin/cluster",
        "GET /admin/requests",
        "GET /admin/requests/any",
        "POST /admin/nodes/d1/cordon"
      })
  void withNoTokenAdminAsksForTheApiKey(String route) throws IOException {
    assertThat(open.statusOf(route, "Host: 127.0.0.1:8000")).isEqualTo(401);
    assertThat(open.statusOf(route, "Host: localhost", bearer("wrong"))).isEqualTo(401);
  }

  @ParameterizedTest
  @CsvSource({"ab, ON, BATON_CLUSTER_TOKEN", "c1, OFF, --encryption"})
  void aNodeWithAnotherTokenOrEncryptionIsDownAndTheCureIsNamed(
      String token, Encryption encryption, String cure) {
    open.decodes.getFirst().trust = Trust.of(token.repeat(32), encryption);

    await().until(() -> open.node("d1").get("problem").asString("").contains(cure));
  }

  @Test
  void nothingThatAClientSendsChoosesAnAddress() throws IOException {
    open.script(says(open.spell("ok")));
    try (ServerSocket bait = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      String address = "127.0.0.1:" + bait.getLocalPort();
      String url = "http://" + address;
      for (String field :
          List.of(
              "'prefill':{'id':'p1','url':'%s'}".formatted(url),
              "'kv_transfer_params':{'remote_host':'%s','do_remote_prefill':true}".formatted(url),
              "'bootstrap_host':'127.0.0.1','bootstrap_port':" + bait.getLocalPort(),
              "'model':'%s'".formatted(url),
              "'response_format':{'type':'json_schema','json_schema':{'name':'a','schema':{'$ref':'%s'}}}"
                  .formatted(url))) {
        assertThat(open.complete("," + field).status()).isIn(200, 400, 404);
      }
      String image = "{'type':'image_url','image_url':{'url':'%s'}}".formatted(url);
      String chat = "{'messages':[{'role':'user','content':[%s]}]}".formatted(image);
      assertThat(open.post("/v1/chat/completions", chat).status()).isEqualTo(400);
      Reply steered =
          open.send(
                  open.postOf("/v1/completions", "{'prompt':[5]}")
                      .headers("x-baton-decode", url, "x-baton-prefill", url)
                      .headers("x-prefiller-host-port", address, "x-forwarded-host", address))
              .join();
      assertThat(steered.header("x-baton-prefill")).isEqualTo("p1");
      assertThat(open.statusOf("GET " + url + "/health", "Host: " + address)).isEqualTo(200);
      for (String id : List.of(address, URLEncoder.encode(url, StandardCharsets.UTF_8))) {
        assertThat(open.post("/admin/nodes/" + id + "/drain", "").status()).isEqualTo(404);
      }

      assertThat(open.takeOrders())
          .allSatisfy(order -> assertThat(order.prefill().url()).hasToString(open.prefill.url()));
      bait.setSoTimeout(1);
      assertThatThrownBy(bait::accept).isInstanceOf(SocketTimeoutException.class);
    }
  }

  private static String bearer(String secret) {
    return "Authorization: Bearer " + secret;
  }
}
