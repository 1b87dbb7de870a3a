package dev.baton.router;

import static dev.baton.router.Scripts.says;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.router.answer.AnswerJson;
import dev.baton.text.ChatTemplate;
import dev.baton.text.Tokenizer;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import reactor.core.scheduler.Schedulers;

class LongPromptTest {
  private static final String TEXT = "Three rivers run to the sea. ".repeat(4000);

  @RegisterExtension static final Rig rig = Rig.SHARED;

  @Test
  void aPromptThatFillsTheContextReachesTheNodeWhole() {
    String prompt =
        ChatTemplate.of(rig.folder)
            .orElseThrow()
            .render(
                List.of(Map.of("role", "user", "content", TEXT)),
                Map.of("add_generation_prompt", true));
    int[] expected;
    try (Tokenizer tokenizer = Tokenizer.open(rig.folder)) {
      expected = tokenizer.encode(prompt, false);
    }
    rig.decodes.forEach(node -> node.contextLimit = expected.length + 1);
    rig.get("/admin/cluster");
    rig.script(says(rig.spell("ok")));

    Reply reply = rig.post("/v1/chat/completions", body());

    assertThat(reply.finishReason()).isEqualTo("length");
    int[] sent = rig.takeOrders().getFirst().generation().tokens();
    assertThat(sent).isEqualTo(expected);
    assertThat(
            rig.post("/detokenize", "{'tokens':" + Arrays.toString(sent) + "}")
                .json()
                .get("prompt")
                .asString())
        .isEqualTo(prompt);
  }

  @ParameterizedTest
  @ValueSource(strings = {"/v1/chat/completions", "/v1/completions", "/tokenize"})
  void noEventLoopTokenizes(String route) {
    assertThat(
            threadsIn(
                List.of(Tokenizer.class.getName(), ChatTemplate.class.getName()), route, body()))
        .noneMatch(Schedulers::isNonBlockingThread);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void noEventLoopWritesTheScoresOfALongPrompt(boolean stream) {
    rig.decodes.forEach(node -> node.contextLimit = 4096);
    rig.get("/admin/cluster");
    String body =
        "{'prompt':%s,'echo':true,'logprobs':0,'max_tokens':0,'stream':%s}"
            .formatted(Collections.nCopies(4096, 5), stream);

    assertThat(
            threadsIn(
                List.of(AnswerJson.class.getPackageName() + ".LogprobsJson"),
                "/v1/completions",
                body))
        .noneMatch(Schedulers::isNonBlockingThread);
  }

  /** Repeats a request until some thread is caught in one of the classes. */
  private static Set<Thread> threadsIn(List<String> classes, String route, String body) {
    rig.script(says(rig.spell("ok")));
    Set<Thread> caught = new HashSet<>();
    Awaitility.await()
        .pollInterval(Duration.ofMillis(1))
        .until(() -> {
          CompletableFuture<Reply> reply =
              CompletableFuture.supplyAsync(() -> rig.post(route, body));
          while (!reply.isDone()) {
            Thread.getAllStackTraces()
                .forEach((thread, stack) -> {
                  if (Arrays.stream(stack)
                      .map(StackTraceElement::getClassName)
                      .anyMatch(classes::contains)) {
                    caught.add(thread);
                  }
                });
          }
          assertThat(reply.join().status()).isEqualTo(200);
          return !caught.isEmpty();
        });
    return caught;
  }

  private static String body() {
    return "{'messages':[{'role':'user','content':'%1$s'}],'prompt':'%1$s'}".formatted(TEXT);
  }
}
