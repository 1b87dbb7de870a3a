package dev.baton.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.protocol.Wire;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * A decode node is killed while each API streams a thought, a call and a schema's JSON. Placement
 * is the default, which keeps a later turn on the decode node that has the answer's blocks.
 */
@Tag("slow")
class AgentFailoverTest {
  private static final int THOUGHT = 30;
  private static final String SCHEMA =
      "{'type':'object','properties':{'k':{'type':'string','pattern':'^[0-9]{90}$'}},'required':['k']}";
  private static final String MARKUP = "<tool_call>\n{\"name\": \"f\", \"arguments\": {\"k\": \"";
  private static final Pattern IDS_AND_TIMES =
      Pattern.compile("\"(id|item_id|call_id|created|created_at|completed_at)\":(\"[^\"]*\"|\\d+)");

  /** The token at which the node dies. The last two are among the 90 digits. */
  private enum Place {
    IN_A_THOUGHT(THOUGHT / 2),
    IN_A_CALL(THOUGHT + 80),
    IN_A_SCHEMA(THOUGHT + 50);

    final int tokens;

    Place(int tokens) {
      this.tokens = tokens;
    }
  }

  /** {@code whole} is the answer unstreamed, and {@code reference} its stream with no fault. */
  private record Case(
      String name,
      Api api,
      ObjectNode request,
      JsonNode whole,
      String reference,
      CompletableFuture<HttpResponse<String>> stream) {}

  @AutoClose private static TappedCluster rig;
  private static final List<Case> cases = new ArrayList<>();

  @BeforeAll
  static void killInEveryPlace() throws IOException {
    rig =
        new TappedCluster(
            Installation.ROOT.resolve("testdata/models/qwen3").toString(),
            1024,
            "--chat-template=src/test/resources/thinking.jinja");
    rig.mend();
    ObjectNode bias = bias();
    List<Runnable> starts = new ArrayList<>();
    for (Api api : Api.values()) {
      for (Place place : Place.values()) {
        String name = api + " " + place;
        ObjectNode request = api.request(place == Place.IN_A_CALL, SCHEMA).put("seed", 1);
        request.put("thinking_token_budget", THOUGHT).set("logit_bias", bias);
        JsonNode whole = answer(api, request, "whole " + name);
        String reference = stream(api, request, "reference " + name).join().body();
        starts.add(() -> {
          Tap.Hold hold = rig.tap(rig.decode).holdAfter(place.tokens, "token");
          cases.add(new Case(name, api, request, whole, reference, stream(api, request, name)));
          hold.awaitStreams(1);
        });
      }
    }
    starts.forEach(Runnable::run);
    rig.router.command(rig.spare, "uncordon");
    rig.kill(rig.decode);
    cases.forEach(each -> each.stream.join());
  }

  @Test
  void eachStreamIsItsReferenceButForIdsAndTimes() {
    assertThat(rig.router.metric("baton_retries_total{cause=\"node\"}"))
        .isGreaterThanOrEqualTo(cases.size());
    for (Case each : cases) {
      assertThat(each.whole.toString())
          .as("a thought of digits, and then the JSON")
          .containsPattern(
              "\"\\d{%d}\".*\"\\d{90}\\\\?\"|\"\\d{90}\\\\?\".*\"\\d{%1$d}\"".formatted(THOUGHT));
      assertThat(comparable(each.stream.join().body()))
          .as(each.name)
          .containsExactlyElementsOf(comparable(each.reference));
    }
  }

  /** An answer's last token has no KV, since nothing was computed from it. */
  @Test
  void theNextTurnFindsEveryWholeBlockOfThePromptAndTheAnswer() {
    for (Case each : cases) {
      Api.Usage first = each.api.usage(each.whole);
      JsonNode next = answer(each.api, each.api.nextTurn(each.request, each.whole), each.name);

      int blocks = (first.prompt() + first.answer() - 1) / TappedCluster.BLOCK;
      assertThat(each.api.usage(next).cached())
          .as(each.name)
          .isGreaterThanOrEqualTo(blocks * TappedCluster.BLOCK);
    }
  }

  @Test
  void theEventsAndBodiesAreAsPublished() throws Exception {
    ClientScripts.assumeInstalled();
    List<ClientScripts.Answer> answers = new ArrayList<>();
    for (Case each : cases) {
      HttpResponse<String> stream = each.stream.join();
      answers.add(new ClientScripts.Answer(each.api.route, stream.statusCode(), stream.body()));
      answers.add(new ClientScripts.Answer(each.api.route, 200, each.whole.toString()));
    }
    ClientScripts.assertAsPublished(answers);
  }

  /**
   * The model is random. This makes it think in digits, and spell the rest in the tokens that a
   * trained model would, which are those of the next turn's prompt.
   */
  private static ObjectNode bias() {
    ObjectNode bias = Wire.JSON.createObjectNode();
    tokens(MARKUP).forEach(token -> bias.put("" + token, token < 256 ? 20 : 60));
    tokens("<{}").forEach(token -> bias.put("" + token, 40));
    tokens("0123456789").forEach(token -> bias.put("" + token, 100));
    return bias;
  }

  private static IntStream tokens(String text) {
    String body = rig.router.post("/tokenize", Map.of("prompt", text)).join().body();
    return Wire.JSON.readTree(body).required("tokens").valueStream().mapToInt(JsonNode::asInt);
  }

  /** Each salt has a cache of its own. */
  private static JsonNode answer(Api api, ObjectNode request, String salt) {
    ObjectNode body = request.deepCopy().put("cache_salt", salt).without("stream_options");
    HttpResponse<String> response = rig.router.post(api.route, body).join();
    assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
    return Wire.JSON.readTree(response.body());
  }

  private static CompletableFuture<HttpResponse<String>> stream(
      Api api, ObjectNode request, String salt) {
    return rig.router.post(
        api.route, request.deepCopy().put("cache_salt", salt).put("stream", true));
  }

  private static List<String> comparable(String stream) {
    return stream
        .lines()
        .filter(line -> !line.isEmpty() && !line.startsWith(":") && !line.matches(".*\\bping\\b.*"))
        .map(line -> IDS_AND_TIMES.matcher(line).replaceAll("$1"))
        .toList();
  }
}
