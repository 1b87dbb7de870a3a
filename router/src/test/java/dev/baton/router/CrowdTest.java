package dev.baton.router;

import static dev.baton.router.Scripts.says;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.baton.router.memory.Shares;
import dev.baton.text.schema.GrammarBuilder;
import java.io.IOException;
import java.net.Socket;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Costly requests are served, and cost the others nothing. */
class CrowdTest {
  private static final String COSTLY =
      ",'response_format':{'type':'json_object','schema':{'pattern':'^[ab]*a[ab]{%d}$'}}";

  @RegisterExtension static final Rig rig = Rig.SHARED;

  @BeforeEach
  void longContext() {
    rig.decodes.forEach(node -> node.contextLimit = 1 << 20);
    rig.prefill.contextLimit = 1 << 20;
    rig.get("/admin/cluster");
    rig.script(says(rig.spell("ok")));
  }

  @Test
  void aMillionTokenIdsReachTheNode() {
    int[] ids = IntStream.range(0, 1_000_000).map(i -> i % 300).toArray();

    Reply reply = rig.post("/v1/completions", "{'prompt':" + Arrays.toString(ids) + "}");

    assertThat(reply.status()).as(reply.http().body()).isEqualTo(200);
    assertThat(Arrays.equals(rig.takeOrders().getFirst().generation().tokens(), ids)).isTrue();
  }

  @Test
  @Tag("slow")
  void aTextOfAMillionTokensIsServedHoweverManyCommasItHas() {
    Reply reply = rig.post("/v1/completions", "{'prompt':'" + "1,".repeat(500_000) + "'}");

    assertThat(reply.json().at("/usage/prompt_tokens").asInt()).isEqualTo(1_000_000);
  }

  @Test
  void aLongAnswerArrivesWhole() {
    int[] ids = Arrays.copyOf(rig.spell("abcdefg"), 7);
    String list = Arrays.toString(ids).replaceAll("[\\[\\] ]", "");
    String body = "{'tokens':" + Collections.nCopies(100_000, list) + "}";

    String text = rig.post("/detokenize", body).json().get("prompt").asString();

    assertThat(text.equals("abcdefg".repeat(100_000))).isTrue();
  }

  @Test
  void idsThatSpellMoreThanABodyHoldsAreRefused() {
    Comparator<Integer> byLength =
        Comparator.comparingInt(id -> rig.folder.vocabulary().bytes(id).length);
    int longest =
        IntStream.range(0, rig.folder.vocabulary().size()).boxed().max(byLength).orElseThrow();
    int count = (8 << 20) / rig.folder.vocabulary().bytes(longest).length + 1;
    String ids = Collections.nCopies(count, longest).toString();

    assertThat(rig.post("/detokenize", "{'tokens':" + ids + "}").error(400, "tokens"))
        .contains("bytes of text");
    assertThat(
            rig.post("/v1/completions", "{'echo':true,'prompt':" + ids + "}").error(400, "prompt"))
        .contains("bytes of text");
  }

  @Test
  void aSchemaThatIsTooCostlyForItsTrialIsStillEnforced() {
    assertThat(rig.complete(COSTLY.formatted(12)).status()).isEqualTo(200);

    assertThat(rig.takeOrders().getFirst().generation().grammar().size()).isGreaterThan(1 << 16);
  }

  @Test
  void chatsOvertakeCostlySchemasWhoseWorkEndsWithTheirClients() throws IOException {
    List<Socket> costly = new ArrayList<>();
    try {
      while (costly.size() < 32) {
        costly.add(rig.open(COSTLY.formatted(30)));
      }
      await().until(CrowdTest::aSchemaIsBeingCompiled);

      assertThat(rig.chat("").status()).isEqualTo(200);
      assertThat(rig.chat(",'response_format':{'type':'json_object'}").status()).isEqualTo(200);

      assertThat(rig.metric("baton_requests_in_flight")).isGreaterThan(8);
    } finally {
      for (Socket socket : costly) {
        socket.close();
      }
    }
    await().until(() -> !aSchemaIsBeingCompiled());
  }

  private static boolean aSchemaIsBeingCompiled() {
    return Thread.getAllStackTraces().values().stream()
        .flatMap(Arrays::stream)
        .anyMatch(frame -> frame.getClassName().equals(GrammarBuilder.class.getName()));
  }

  @Test
  @Tag("slow")
  void stalledUploadsGetA408WhileChatsAndLargeBodiesAreServed() throws Exception {
    try (StalledUploads stalled =
        new StalledUploads(rig.request("/v1/completions").build(), Shares.BODIES)) {
      assertThat(rig.chat("").status()).isEqualTo(200);
      assertThat(rig.complete(" ".repeat((8 << 20) - 100)).status()).isEqualTo(200);

      assertThat(new String(stalled.firstAnswer(), UTF_8))
          .startsWith("HTTP/1.1 408")
          .contains("request_timeout");
    }
  }
}
