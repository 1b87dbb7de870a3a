package dev.baton.bench.serve;

import dev.baton.bench.load.Request;
import dev.baton.bench.load.Result;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** The servers under test, which take requests in turn. */
public final class Target {
  private static final Duration POLL = Duration.ofMillis(250);

  private final List<Server> servers;
  private final Completions completions;
  private final Duration timeout;
  private final AtomicInteger turn = new AtomicInteger();

  /** Asks the first server for its model, unless one is named, and for some of its tokens. */
  public Target(List<Server> servers, @Nullable String model, Duration timeout) throws IOException {
    this.servers = List.copyOf(servers);
    this.completions = Completions.of(servers.getFirst(), model);
    this.timeout = timeout;
  }

  /**
   * Not from the seed: no run may find its prompts cached by another, even by another command's.
   */
  static long freshSalt() {
    return ThreadLocalRandom.current().nextLong();
  }

  List<String> urls() {
    return servers.stream().map(Server::url).toList();
  }

  String model() {
    return completions.model();
  }

  Duration timeout() {
    return timeout;
  }

  Exchange prepare(Request request, long salt, long dueNanos) {
    return new Exchange(next(), request, completions.body(request, salt), dueNanos);
  }

  /** Sends one request, of a prompt that no cache holds, and throws unless it is answered. */
  public Result.Answered alone(Request request) throws IOException, InterruptedException {
    return alone(request, freshSalt());
  }

  /** Has the prompt computed and cached with no answer, so that Baton moves none of its KV. */
  public void score(Request request, long salt) throws IOException {
    next().stream(Completions.ROUTE, completions.scoring(request, salt)).close();
  }

  public Result.Answered alone(Request request, long salt)
      throws IOException, InterruptedException {
    Server server = next();
    byte[] body = completions.body(request, salt);
    Exchange exchange = new Exchange(server, request, body, System.nanoTime()).start();
    Optional<Exchange.Ended> ended = Optional.empty();
    try {
      while (ended.isEmpty()) {
        ended = exchange.await(POLL, timeout);
      }
    } finally {
      exchange.hangUp();
    }
    return switch (ended.get().result()) {
      case Result.Answered answer -> answer;
      case Result.Failed(String cause) ->
          throw new IOException(
              "%s did not answer a lone prompt of %d tokens: %s"
                  .formatted(server.url(), request.inputTokens(), cause));
    };
  }

  private Server next() {
    return servers.get(turn.getAndIncrement() % servers.size());
  }
}
