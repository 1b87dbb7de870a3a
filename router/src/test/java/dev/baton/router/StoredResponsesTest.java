package dev.baton.router;

import static dev.baton.router.ResponsesTest.TOOLS;
import static dev.baton.router.Scripts.says;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class StoredResponsesTest {
  private static final String RESULT =
      "{'type':'function_call_output','call_id':'c','output':'Rain'}";

  @RegisterExtension static final Rig rig = Rig.SHARED;

  @BeforeEach
  void answerWithACall() {
    rig.script(says(rig.spell(Conversations.ANSWER)));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aPreviousResponseStandsForItsItemsAndNotItsInstructions(boolean stream) {
    JsonNode last =
        respond("'input':'Hi','instructions':'Other.','stream':" + stream).parts().getLast();
    JsonNode id = (stream ? last.get("response") : last).get("id");

    assertThat(secondTurn("'previous_response_id':" + id + ",'input':[" + RESULT + "]"))
        .isEqualTo(Conversations.secondTurn(rig));
  }

  @ParameterizedTest
  @ValueSource(strings = {"{'type':'item_reference','id':%s}", "{'id':%s}"})
  void referencesStandForTheirItems(String reference) {
    String references =
        respond("'input':'Hi'")
            .json()
            .get("output")
            .valueStream()
            .map(item -> reference.formatted(item.get("id")))
            .collect(joining(","));

    assertThat(
            secondTurn(
                "'input':[{'role':'user','content':'Hi'}," + references + "," + RESULT + "]"))
        .isEqualTo(Conversations.secondTurn(rig));
  }

  @Test
  void aResponseIsReadAgainUntilItIsDeletedAndLaterTurnsOutliveIt() {
    JsonNode first = respond("'input':'Hi'").json();
    String path = "/v1/responses/" + first.get("id").stringValue();
    JsonNode second =
        respond("'previous_response_id':" + first.get("id") + ",'input':[" + RESULT + "]").json();
    assertThat(rig.get(path).json()).isEqualTo(first);

    assertThat(rig.send(rig.request(path).DELETE()).join().json().get("deleted").asBoolean())
        .isTrue();

    assertThat(rig.get(path).error(404, null)).contains("was deleted");
    String items = "/v1/responses/" + second.get("id").stringValue() + "/input_items";
    JsonNode newest = rig.get(items + "?limit=2").json();
    JsonNode rest = rig.get(items + "?after=" + newest.get("last_id").stringValue()).json();
    assertThat(types(newest)).containsExactly("function_call_output", "function_call");
    assertThat(types(rest)).containsExactly("message", "reasoning", "message");
    assertThat(List.of(newest.get("has_more").asBoolean(), rest.get("has_more").asBoolean()))
        .containsExactly(true, false);
  }

  @Test
  void aMissSaysWhyAndWhatToSend() {
    JsonNode unstored = respond("'input':'Hi','store':false").json();

    assertThat(
            respond("'input':'a','previous_response_id':" + unstored.get("id"))
                .error(400, "previous_response_id"))
        .contains("'store' false", "Send the whole conversation");
    assertThat(
            respond("'input':[{'id':" + unstored.at("/output/0/id") + "}]")
                .error(404, "input[0].id"))
        .contains("'store' false", "Send the whole conversation");
    assertThat(
            respond("'input':'a','previous_response_id':'resp_1'")
                .error(400, "previous_response_id"))
        .contains("another server or router", "Send the whole conversation");
  }

  @Test
  void referencesCannotMakeABodyLargerThanItsLimit() {
    String padded = "{'role':'user','content':'Hi','padding':'" + "x".repeat(100_000) + "'}";
    String id = respond("'input':[" + padded + "]").json().get("id").stringValue();
    String reference =
        ",{'id':" + rig.get("/v1/responses/" + id + "/input_items").json().get("first_id") + "}";

    assertThat(respond("'input':[" + reference.repeat(20).substring(1) + "]").status())
        .isEqualTo(200);
    respond("'input':[" + reference.repeat(100).substring(1) + "]").error(413, "input");
  }

  private static List<String> types(JsonNode page) {
    return page.get("data").valueStream().map(item -> item.get("type").stringValue()).toList();
  }

  private static Reply respond(String fields) {
    return rig.post("/v1/responses", "{" + fields + TOOLS + "}");
  }

  private static int[] secondTurn(String fields) {
    return rig.promptOf("/v1/responses", "{'instructions':'Be brief.'," + fields + TOOLS + "}");
  }
}
