package dev.baton.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.awaitility.Awaitility.await;

import com.openai.client.OpenAIClient;
import com.openai.client.okhttp.OpenAIOkHttpClient;
import com.openai.core.JsonValue;
import com.openai.core.http.StreamResponse;
import com.openai.errors.BadRequestException;
import com.openai.errors.InternalServerException;
import com.openai.errors.NotFoundException;
import com.openai.errors.RateLimitException;
import com.openai.errors.SseException;
import com.openai.errors.UnauthorizedException;
import com.openai.helpers.ChatCompletionAccumulator;
import com.openai.models.chat.completions.ChatCompletion;
import com.openai.models.chat.completions.ChatCompletionChunk;
import com.openai.models.chat.completions.ChatCompletionCreateParams;
import com.openai.models.chat.completions.ChatCompletionStreamOptions;
import com.openai.models.chat.completions.ChatCompletionToolChoiceOption;
import com.openai.models.chat.completions.ChatCompletionToolMessageParam;
import com.openai.models.completions.CompletionCreateParams;
import com.openai.models.models.Model;
import io.swagger.v3.oas.annotations.media.ArraySchema;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** What a user of openai-java writes. The model is random, so only a bound ends a value. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
abstract class JavaClientCalls {
  enum Cargo {
    SALT,
    WOOL
  }

  record Ship(@Schema(pattern = "^[A-Z][a-z]{2,8}$") String name, boolean docked) {}

  record Voyage(
      Ship ship,
      @Schema(minimum = "1", maximum = "90") int tons,
      @ArraySchema(minItems = 1, maxItems = 3) List<Cargo> cargo) {}

  @AutoClose private final OpenAIClient client;
  private final String model;
  private final Runnable killDecodeNode;

  JavaClientCalls(String url, String key, String model, Runnable killDecodeNode) {
    this.client =
        OpenAIOkHttpClient.builder()
            .baseUrl(url)
            .apiKey(key)
            .maxRetries(0)
            .responseValidation(true)
            .build();
    this.model = model;
    this.killDecodeNode = killDecodeNode;
  }

  @Test
  void listsAndRetrievesTheModel() {
    assertThat(client.models().list().data()).extracting(Model::id).containsExactly(model);
    assertThat(client.models().retrieve(model).id()).isEqualTo(model);
  }

  @Test
  void aStreamAddsUpToTheWholeAnswer() {
    ChatCompletionCreateParams.Builder chat =
        chat().n(2).maxCompletionTokens(20).logprobs(true).topLogprobs(2);
    ChatCompletion whole = complete(chat);
    ChatCompletion streamed = accumulate(chat);
    assertThat(whole.choices())
        .hasSize(2)
        .allSatisfy(choice -> assertThat(choice.message().content().orElseThrow()).isNotEmpty());
    assertThat(streamed.choices())
        .map(c ->
            List.of(c.message().content(), c.logprobs().orElseThrow().content(), c.finishReason()))
        .isEqualTo(
            whole.choices().stream()
                .map(c ->
                    List.of(
                        c.message().content(),
                        c.logprobs().orElseThrow().content(),
                        c.finishReason()))
                .toList());
    assertThat(streamed.usage().orElseThrow().totalTokens())
        .isEqualTo(whole.usage().orElseThrow().totalTokens());
  }

  @Test
  void completesText() {
    CompletionCreateParams text =
        CompletionCreateParams.builder().model(model).prompt("The ferry").seed(1).build();
    String whole = client.completions().create(text).choices().getFirst().text();
    // The client's schema has no null finish reason here, though OpenAI's own chunks have one.
    try (var chunks =
        client
            .withOptions(options -> options.responseValidation(false))
            .completions()
            .createStreaming(text)) {
      assertThat(
              chunks.stream()
                  .map(chunk -> chunk.choices().getFirst().text())
                  .collect(Collectors.joining()))
          .isNotEmpty()
          .isEqualTo(whole);
    }
  }

  @Test
  void anAnswerParsesIntoAClass() {
    var answer = client.chat().completions().create(chat().responseFormat(Voyage.class).build());
    assertValid(answer.choices().getFirst().message().content().orElseThrow());
  }

  @Test
  void aCallParsesIntoAClassStreamedOrNotAndItsResultGoesBack() {
    ChatCompletionCreateParams.Builder chat =
        chat()
            .addTool(Voyage.class)
            .toolChoice(ChatCompletionToolChoiceOption.Auto.REQUIRED)
            .parallelToolCalls(false);
    for (ChatCompletion answer : List.of(complete(chat), accumulate(chat))) {
      ChatCompletion.Choice choice = answer.choices().getFirst();
      var call = choice.message().toolCalls().orElseThrow().getFirst().asFunction();
      assertThat(choice.finishReason()).isEqualTo(ChatCompletion.Choice.FinishReason.TOOL_CALLS);
      assertThat(call.function().name()).isEqualTo("Voyage");
      assertValid(call.function().arguments(Voyage.class));

      ChatCompletion next =
          complete(
              chat()
                  .addTool(Voyage.class)
                  .maxCompletionTokens(1)
                  .addMessage(choice.message())
                  .addMessage(
                      ChatCompletionToolMessageParam.builder()
                          .toolCallId(call.id())
                          .content("Booked")
                          .build()));
      assertThat(next.usage().orElseThrow().promptTokens())
          .isGreaterThan(answer.usage().orElseThrow().promptTokens());
    }
  }

  @Test
  void eachRefusalIsItsException() {
    assertThatExceptionOfType(BadRequestException.class)
        .isThrownBy(() -> accumulate(chat().topP(2)))
        .satisfies(error -> assertThat(error.param()).contains("top_p"));
    assertThatExceptionOfType(BadRequestException.class)
        .isThrownBy(() -> complete(chat().maxCompletionTokens(9999)))
        .satisfies(error -> assertThat(error.code()).contains("context_length_exceeded"));
    assertThatExceptionOfType(NotFoundException.class)
        .isThrownBy(() -> complete(chat().model("gpt-4")));
    assertThatExceptionOfType(UnauthorizedException.class)
        .isThrownBy(() -> client.withOptions(options -> options.apiKey("wrong")).models().list());
  }

  @Test
  @Order(Integer.MAX_VALUE)
  void aFullNodeRefusesAndALostOneFailsAStreamAndThenARequest() {
    ChatCompletionCreateParams endless =
        chat()
            .n(64)
            .maxCompletionTokens(2000)
            .putAdditionalBodyProperty("ignore_eos", JsonValue.from(true))
            .build();
    try (StreamResponse<ChatCompletionChunk> stream =
        client.chat().completions().createStreaming(endless)) {
      // The stream fills the node only after its first token, and makes way for its own priority.
      ChatCompletionCreateParams.Builder lessUrgent =
          chat().putAdditionalBodyProperty("priority", JsonValue.from(1));
      await()
          .atMost(Cluster.PATIENCE)
          .untilAsserted(() ->
              assertThatExceptionOfType(RateLimitException.class)
                  .isThrownBy(() -> complete(lessUrgent)));
      killDecodeNode.run();
      assertThatExceptionOfType(SseException.class)
          .isThrownBy(() -> stream.stream().forEach(ChatCompletionChunk::validate))
          .satisfies(error -> assertThat(error.code()).contains("unavailable"));
    }
    assertThatExceptionOfType(InternalServerException.class)
        .isThrownBy(() -> complete(chat()))
        .satisfies(error -> assertThat(error.statusCode()).isEqualTo(503));
  }

  @SuppressWarnings("deprecation") // OpenAI has deprecated the seed.
  private ChatCompletionCreateParams.Builder chat() {
    return ChatCompletionCreateParams.builder()
        .model(model)
        .seed(1)
        .addUserMessage("Book a voyage.");
  }

  private ChatCompletion complete(ChatCompletionCreateParams.Builder chat) {
    return client.chat().completions().create(chat.build());
  }

  private ChatCompletion accumulate(ChatCompletionCreateParams.Builder chat) {
    ChatCompletionAccumulator answer = ChatCompletionAccumulator.create();
    chat.streamOptions(ChatCompletionStreamOptions.builder().includeUsage(true).build());
    try (StreamResponse<ChatCompletionChunk> stream =
        client.chat().completions().createStreaming(chat.build())) {
      stream.stream().forEach(answer::accumulate);
    }
    return answer.chatCompletion();
  }

  private static void assertValid(Voyage voyage) {
    assertThat(voyage.ship().name()).matches("[A-Z][a-z]{2,8}");
    assertThat(voyage.tons()).isBetween(1, 90);
    assertThat(voyage.cargo()).hasSizeBetween(1, 3).doesNotContainNull();
  }
}
