package dev.baton.router;

import static dev.baton.router.Scripts.says;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.http.HttpRequest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.IntFunction;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Times whole requests through the router, to a node that answers at once, as the prompt grows
 * tenfold. Its name keeps it out of the build; docs/performance.md has the command.
 */
class PromptCostBenchmark {
  private static final int[] SENTENCES = {200, 2_000, 20_000};
  private static final int ROUNDS = 15;
  private static final String SENTENCE = "The ferry left at six, carrying two vans and a piano. ";

  @ParameterizedTest
  @ValueSource(strings = {"llama3", "qwen2", "qwen3"})
  void measure(String template, @TempDir Path folder) throws IOException {
    for (String file : List.of("config.json", "tokenizer.json", "tokenizer_config.json")) {
      Files.copy(Rig.MODEL.resolve(file), folder.resolve(file));
    }
    Files.copy(
        Rig.MODEL.resolveSibling(template).resolve("chat_template.jinja"),
        folder.resolve("chat_template.jinja"));
    try (Rig rig = Rig.own("--baton.model=" + folder)) {
      rig.prefill.contextLimit = 1 << 20;
      rig.decodes.forEach(node -> node.contextLimit = 1 << 20);
      rig.get("/admin/cluster");
      rig.script(says(rig.eos));
      report(rig, template + ", one message", n -> message("user", n));
      report(
          rig,
          template + ", many messages",
          n ->
              String.join(
                  ",",
                  Collections.nCopies(n / 4, message("user", 2) + "," + message("assistant", 2))));
    }
  }

  /** Sizes take turns, so that warming up and other load fall on all alike. */
  private static void report(Rig rig, String name, IntFunction<String> messages) {
    double[][] millis = new double[SENTENCES.length][ROUNDS];
    int[] tokens = new int[SENTENCES.length];
    for (int round = 0; round < ROUNDS; round++) {
      for (int size = 0; size < SENTENCES.length; size++) {
        HttpRequest.Builder request =
            rig.postOf(
                "/v1/chat/completions", "{'messages':[" + messages.apply(SENTENCES[size]) + "]}");
        long start = System.nanoTime();
        Reply reply = rig.send(request).join();
        millis[size][round] = (System.nanoTime() - start) / 1e6;
        assertThat(reply.finishReason()).isEqualTo("stop");
        tokens[size] = rig.takeOrders().getFirst().generation().tokens().length;
      }
    }
    for (int size = 0; size < SENTENCES.length; size++) {
      Arrays.sort(millis[size]);
      double median = millis[size][ROUNDS / 2];
      System.out.printf(
          "%-22s %,9d tokens %8.1f ms %5.2f us/token%n",
          name, tokens[size], median, 1000 * median / tokens[size]);
    }
  }

  private static String message(String role, int sentences) {
    return "{'role':'%s','content':'%s'}".formatted(role, SENTENCE.repeat(sentences));
  }
}
