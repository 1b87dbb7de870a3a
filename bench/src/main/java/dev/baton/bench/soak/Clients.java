package dev.baton.bench.soak;

import java.net.URI;
import java.net.http.HttpClient;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;

/** Clients that each stream one case after another, until they are closed. */
public final class Clients implements AutoCloseable {
  /** Enough for a slow model that has one decode node left. */
  static final Duration ANSWER_WAIT = Duration.ofMinutes(10);

  /** One request in so many may find its prompt cached, and one in so many is left unfinished. */
  private static final int CACHED_ONE_IN = 3;

  private static final int HANG_UP_ONE_IN = 10;

  private final HttpClient http;
  private final URI router;
  private final List<Case> cases;
  private final Tally tally;
  private final List<CompletableFuture<Void>> clients = new ArrayList<>();
  private volatile boolean closed;

  public Clients(HttpClient http, URI router, List<Case> cases, Tally tally) {
    this.http = http;
    this.router = router;
    this.cases = cases;
    this.tally = tally;
  }

  public Clients start(int count, Random seeds) {
    for (int i = 0; i < count; i++) {
      Random random = new Random(seeds.nextLong());
      clients.add(CompletableFuture.runAsync(() -> run(random), Thread::startVirtualThread));
    }
    return this;
  }

  /** Returns when the streams that are open have ended. */
  @Override
  public void close() {
    closed = true;
    clients.forEach(CompletableFuture::join);
  }

  private void run(Random random) {
    while (!closed) {
      Case next = cases.get(random.nextInt(cases.size()));
      String salt =
          random.nextInt(CACHED_ONE_IN) == 0 ? "shared" : Long.toHexString(random.nextLong());
      boolean whole = random.nextInt(HANG_UP_ONE_IN) > 0;
      int wanted = whole ? Integer.MAX_VALUE : 1 + random.nextInt(next.reference().events());
      // Cancelling an exchange as it ends can close a connection that another has since taken from
      // the pool, so whoever hangs up has a pool of its own.
      HttpClient client = whole ? http : HttpClient.newBuilder().version(http.version()).build();
      Reception reception =
          new Reception(client, router, Case.salted(next.request(), salt), wanted);
      tally.record(reception.await(ANSWER_WAIT), next.reference(), whole, reception.longestPause());
      if (!whole) {
        client.shutdownNow();
      }
    }
  }
}
