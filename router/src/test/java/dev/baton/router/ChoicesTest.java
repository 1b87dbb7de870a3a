package dev.baton.router;

import static dev.baton.router.Scripts.breaksAfter;
import static dev.baton.router.Scripts.failure;
import static dev.baton.router.Scripts.says;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.baton.protocol.DecodeOrder;
import dev.baton.protocol.Failure;
import dev.baton.router.FakeNode.Script;
import java.io.IOException;
import java.net.Socket;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Sinks;
import tools.jackson.databind.JsonNode;

class ChoicesTest {
  private static final String COMPLETIONS = "/v1/completions";
  private static final String STREAM = ",'stream':true,'stream_options':{'include_usage':true}";

  @RegisterExtension static final Rig rig = Rig.SHARED;

  private final int[] answer = rig.spell("abc");

  @ParameterizedTest
  @ValueSource(strings = {"", STREAM})
  void choicesAreNumberedPromptByPromptAndAPromptCountsOnce(String fields) {
    rig.script(order ->
        says(rig.spell(order.generation().tokens().length + "/" + choice(order))).apply(order));
    double counted = rig.metric("baton_prompt_tokens_total");
    Reply reply = rig.post(COMPLETIONS, "{'prompt':[[5,6,7],[8,9]],'n':2" + fields + "}");
    assertThat(reply.texts()).containsExactly("3/0", "3/1", "2/0", "2/1");
    assertThat(reply.parts()).filteredOn(part -> part.hasNonNull("usage")).hasSize(1);
    JsonNode usage = reply.parts().getLast().get("usage");
    assertThat(usage.get("prompt_tokens").intValue()).isEqualTo(5);
    assertThat(usage.get("completion_tokens").intValue()).isEqualTo(16);
    assertThat(usage.at("/prompt_tokens_details/cached_tokens").intValue()).isEqualTo(2);
    assertThat(rig.metric("baton_prompt_tokens_total")).isEqualTo(counted + 5);
    assertThat(rig.takeOrders()).extracting(o -> o.generation().attempt()).doesNotHaveDuplicates();
  }

  @Test
  void eachChatChoiceOpensWithTheRoleAndStopsByItself() {
    rig.script(order -> says(rig.spell(choice(order) == 0 ? "a-b" : "cde")).apply(order));
    Reply reply = rig.chat(",'n':2,'stop':'-'" + STREAM);
    assertThat(reply.texts()).containsExactly("a", "cde");
    assertThat(reply.parts())
        .filteredOn(chunk -> chunk.at("/choices/0/delta").has("role"))
        .as("all open before any goes on")
        .isEqualTo(reply.parts().subList(0, 2))
        .extracting(chunk -> chunk.at("/choices/0/index").intValue())
        .containsExactly(0, 1);
    assertThat(rig.chat(",'n':2,'stop':'-'").texts()).containsExactly("a", "cde");
  }

  @Test
  void promptsShareAGivenSeedAndOtherwiseEachDrawsItsOwn() {
    rig.script(says(answer));
    rig.post(COMPLETIONS, "{'prompt':['a','a'],'seed':9}");
    assertThat(rig.takeOrders()).extracting(ChoicesTest::seed).containsExactly(9L, 9L);
    rig.post(COMPLETIONS, "{'prompt':['a','a']}");
    assertThat(rig.takeOrders()).extracting(ChoicesTest::seed).hasSize(2).doesNotHaveDuplicates();
  }

  @Test
  void theOthersStartOnTheFirstChoicesDecodeNodeOnceItHasTheBlocks() {
    Sinks.Empty<Void> commit = Sinks.empty();
    rig.script(order -> {
      var events = says(answer).apply(order);
      return events.take(2).concatWith(commit.asMono().thenMany(events.skip(2)));
    });
    double generated = rig.metric("baton_generated_tokens_total");
    double attempts = rig.metric("baton_attempts_total");
    CompletableFuture<Reply> reply = rig.completeAsync(",'n':4");
    await().until(() -> rig.metric("baton_generated_tokens_total") == generated + 1);
    assertThat(rig.metric("baton_attempts_total")).isEqualTo(attempts + 1);
    DecodeOrder first = rig.takeOrders().getFirst();
    commit.tryEmitEmpty().orThrow();
    assertThat(reply.join().texts()).containsExactly("abc", "abc", "abc", "abc");
    assertThat(first.prefill()).isNotNull();
    assertThat(rig.takeOrders())
        .hasSize(3)
        .allMatch(order -> order.decodeId().equals(first.decodeId()) && order.prefill() == null);
  }

  @ParameterizedTest
  @ValueSource(strings = {",'max_tokens':1", ",'stop':'a'"})
  void ifTheFirstChoiceEndsBeforeItsHandOffTheOthersUseItsPrefillNode(String fields) {
    rig.script(says(answer));
    assertThat(rig.complete(",'n':3" + fields).texts()).hasSize(3);
    assertThat(rig.takeOrders()).hasSize(3).allMatch(order -> order.prefill() != null);
  }

  @Test
  void aChoiceThatItsNodeTurnsAwayGoesElsewhere() {
    rig.script(o -> choice(o) == 0 ? says(answer).apply(o) : failure(Failure.BUSY), says(answer));
    assertThat(rig.complete(",'n':2").texts()).containsExactly("abc", "abc");
    assertThat(rig.decodes).noneMatch(node -> node.orders.isEmpty());
  }

  @Test
  void oneFailureEndsEveryChoice() {
    Script endless = breaksAfter(2, answer, Flux.never());
    rig.script(order -> choice(order) < 2 ? endless.apply(order) : failure(Failure.INVALID));
    assertThat(rig.complete(",'n':16").error(400, null)).isEqualTo("scripted INVALID");
    Reply streamed = rig.complete(",'n':16" + STREAM);
    assertThat(streamed.parts().getLast().at("/error/message").stringValue()).contains("INVALID");
    assertThat(streamed.isDone()).isFalse();
    await().until(() -> rig.openStreams() == 0);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", STREAM})
  void aClientThatLeavesEndsEveryChoice(String fields) throws IOException {
    rig.script(breaksAfter(2, answer, Flux.never()));
    try (Socket _ = rig.open(",'n':3" + fields)) {
      await().until(() -> rig.openStreams() == 3);
    }
    await().until(() -> rig.openStreams() == 0);
  }

  @Test
  void aBatchLargerThanWhatRunsAtOnceIsAnsweredWhole() {
    rig.script(says(answer));
    Reply reply = rig.post(COMPLETIONS, "{'prompt':" + Collections.nCopies(150, List.of(5)) + "}");
    assertThat(reply.texts()).hasSize(150).containsOnly("abc");
  }

  @Test
  void fewerChoicesRunAtOnceIfTheirGrammarIsLarge() {
    Sinks.Empty<Void> go = Sinks.empty();
    rig.script(Scripts.pausesAfter(2, answer, go.asMono()));
    String format =
        "{'type':'json_schema','json_schema':{'schema':{'const':'%s'}}}"
            .formatted("a".repeat(220_000));

    CompletableFuture<Reply> reply = rig.begin(",'n':6,'response_format':" + format, 4 * 2);

    assertThat(rig.takeOrders()).hasSize(4);
    go.tryEmitEmpty().orThrow();
    assertThat(reply.join().texts()).hasSize(6);
  }

  @Test
  void bestOfIsAcceptedUnlessItAsksForARanking() {
    rig.script(says(answer));

    assertThat(rig.complete(",'n':2,'best_of':2").texts()).hasSize(2);
    assertThat(rig.complete(",'n':2,'best_of':1").texts()).hasSize(2);
    rig.complete(",'n':2,'best_of':3").error(400, "best_of");
  }

  @Test
  void tooManyChoicesOrOneBadPromptRefuseTheRequestBeforeAnyWork() {
    assertThat(rig.complete(",'n':129").error(400, "n")).contains("1 to 128");
    String nine = "{'n':128,'prompt':" + Collections.nCopies(9, List.of(5)) + "}";
    assertThat(rig.post(COMPLETIONS, nine).error(400, "prompt")).contains("1024");
    rig.post(COMPLETIONS, "{'prompt':[[5],[]]}").error(400, "prompt[1]");
    assertThat(rig.takeOrders()).isEmpty();
  }

  @Test
  void anAnswerTooLargeToHoldMustBeStreamed() {
    rig.script(says(answer[0]));
    String fields = ",'n':2,'max_tokens':150,'logprobs':20";
    assertThat(rig.complete(fields).error(400, "stream")).contains("5000");
    assertThat(rig.complete(fields + STREAM).isDone()).isTrue();
  }

  private static int choice(DecodeOrder order) {
    return order.generation().sampling().choice();
  }

  private static long seed(DecodeOrder order) {
    return order.generation().sampling().seed();
  }
}
