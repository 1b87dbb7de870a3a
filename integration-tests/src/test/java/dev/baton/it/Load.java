package dev.baton.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.Stream;

/** Clients that each send one fresh prompt after another. */
final class Load implements AutoCloseable {
  /** Whole blocks, in several chunks. */
  static final int PROMPT_TOKENS = 640;

  private static final AtomicInteger SEEDS = new AtomicInteger(1_000_000);

  private final List<CompletableFuture<Map<Integer, Completion>>> clients;
  private volatile boolean stopped;

  Load(Cluster cluster, int clients) {
    this(request -> cluster.complete(request).join(), clients);
  }

  Load(Function<Map<String, Object>, Completion> cluster, int clients) {
    this(cluster, clients, false);
  }

  private Load(Function<Map<String, Object>, Completion> cluster, int clients, boolean stopped) {
    this.stopped = stopped;
    this.clients =
        Stream.generate(() ->
                CompletableFuture.supplyAsync(() -> send(cluster), Thread::startVirtualThread))
            .limit(clients)
            .toList();
  }

  /** Each client sends only one. */
  static Load burst(Cluster cluster, int clients) {
    return new Load(request -> cluster.complete(request).join(), clients, true);
  }

  static int[] freshPrompt() {
    return Completion.prompt(SEEDS.incrementAndGet(), PROMPT_TOKENS);
  }

  long busyClients() {
    return clients.stream().filter(client -> !client.isDone()).count();
  }

  /** Sends no more, and checks every answer, those still to come included. */
  void assertAllRight() {
    close();
    for (var client : clients) {
      client
          .join()
          .forEach((seed, answer) ->
              assertThat(answer.content()).isEqualTo(Reference.of(request(seed)).content()));
    }
  }

  @Override
  public void close() {
    stopped = true;
  }

  private Map<Integer, Completion> send(Function<Map<String, Object>, Completion> cluster) {
    Map<Integer, Completion> answers = new HashMap<>();
    do {
      int seed = SEEDS.incrementAndGet();
      answers.put(seed, cluster.apply(request(seed)));
    } while (!stopped);
    return answers;
  }

  private static Map<String, Object> request(int seed) {
    return Completion.request(Completion.prompt(seed, PROMPT_TOKENS), 4);
  }
}
