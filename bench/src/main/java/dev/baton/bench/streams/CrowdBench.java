package dev.baton.bench.streams;

import dev.baton.bench.Report;
import dev.baton.model.ModelFolder;
import dev.baton.protocol.Wire;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.function.Function;
import java.util.function.IntPredicate;

/**
 * What a {@link Crowd} costs the short chats beside it, and what long prompts cost. The node has no
 * model, so every wait is the router's.
 */
public final class CrowdBench {
  private static final List<Integer> PROMPT_TOKENS = List.of(250_000, 500_000, 1_000_000);
  private static final int PROMPT_REPEATS = 3;
  private static final int IDLE_CHATS = 30;
  private static final Duration BETWEEN_CHATS = Duration.ofMillis(100);

  private static final byte[] CHAT = Caller.chat("Name three rivers.", Map.of());
  private static final byte[] CHAT_WITH_SCHEMA =
      Caller.chatWithSchema(
          Map.of("type", "object", "properties", Map.of("city", Map.of("type", "string"))));

  @FunctionalInterface
  private interface Trial {
    void run(URI router, Caller caller)
        throws IOException, InterruptedException, ExecutionException;
  }

  private final List<Report.Row> rows = new ArrayList<>();
  private final ProcessBuilder launch;

  private CrowdBench(ProcessBuilder launch) {
    this.launch = launch;
  }

  /**
   * Throws if a short chat or a long prompt is not served.
   *
   * @param launch of a router for this model, on a free port, in front of these decode nodes
   */
  public static Report run(ModelFolder model, Function<List<URI>, ProcessBuilder> launch)
      throws IOException, InterruptedException {
    try (InstantNode node = new InstantNode(model, new CountDownLatch(0))) {
      CrowdBench bench = new CrowdBench(launch.apply(List.of(node.url())));
      bench.inNewRouter("the crowd", bench::crowd);
      for (int tokens : PROMPT_TOKENS) {
        String name = String.format(Locale.ROOT, "%,d", tokens);
        int[] ids = new SplittableRandom(0).ints(tokens, 0, model.vocabulary().size()).toArray();
        bench.inNewRouter(
            name,
            (_, caller) -> {
              bench.prompt(caller, name + " words of text", Audience.prose(0, tokens));
              bench.prompt(caller, name + " token ids", ids);
            });
      }
      return new Report("times to the first token, with a node that takes none", bench.rows);
    }
  }

  /** A peak cannot be reset, so each trial has a process of its own. */
  private void inNewRouter(String name, Trial trial) throws IOException, InterruptedException {
    try (RouterProcess router = new RouterProcess(launch)) {
      URI url = router.awaitReady(1);
      try (Caller caller = new Caller(url)) {
        for (int i = 0; i < IDLE_CHATS; i++) {
          caller.millisToFirstToken(Caller.CHAT, CHAT);
          caller.millisToFirstToken(Caller.CHAT, CHAT_WITH_SCHEMA);
        }
        trial.run(url, caller);
      } catch (IOException | ExecutionException e) {
        throw router.process.failure("the router has failed (" + e.getMessage() + ")");
      }
      String note = "the process's peak; the heap's limit is " + router.heapLimit();
      router
          .process
          .peakResidentMib()
          .ifPresent(mib -> rows.add(new Report.Row("resident with " + name, mib, "MiB", note)));
    }
  }

  private void crowd(URI router, Caller caller)
      throws IOException, InterruptedException, ExecutionException {
    chats(caller, "idle", done -> done == IDLE_CHATS);
    try (Crowd crowd = new Crowd(router, caller)) {
      chats(caller, "in the crowd", done -> done > 0 && crowd.hasLeft());
      rows.addAll(crowd.rows());
    }
  }

  private void chats(Caller caller, String where, IntPredicate enough)
      throws IOException, InterruptedException {
    List<Double> plain = new ArrayList<>();
    List<Double> withSchema = new ArrayList<>();
    while (!enough.test(plain.size())) {
      plain.add(caller.millisToFirstToken(Caller.CHAT, CHAT));
      withSchema.add(caller.millisToFirstToken(Caller.CHAT, CHAT_WITH_SCHEMA));
      Thread.sleep(BETWEEN_CHATS);
    }
    rows.add(median("short chat, " + where, plain));
    rows.add(median("short chat with a schema, " + where, withSchema));
  }

  private void prompt(Caller caller, String name, Object prompt)
      throws IOException, InterruptedException {
    List<Double> millis = new ArrayList<>();
    while (millis.size() < PROMPT_REPEATS) {
      String salt = "repeat " + millis.size(); // or the router would remember the tokens
      byte[] body =
          Wire.JSON.writeValueAsBytes(
              Map.of("prompt", prompt, "max_tokens", 1, "cache_salt", salt));
      millis.add(caller.millisToFirstToken(Caller.COMPLETIONS, body));
    }
    rows.add(median(name, millis));
  }

  private static Report.Row median(String name, List<Double> millis) {
    return Report.Row.median(name, millis.stream().mapToDouble(each -> each).toArray(), "ms");
  }
}
