package dev.baton.router.workers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.net.URI;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.netty.DisposableServer;
import reactor.netty.http.server.HttpServer;

class WorkerClientTest {
  @Test
  void aPollDoesNotWaitBehindClientsCalls() {
    AtomicInteger calls = new AtomicInteger();
    DisposableServer worker =
        HttpServer.create()
            .host("127.0.0.1")
            .route(routes ->
                routes
                    .get("/metrics", (_, response) -> response.sendString(Mono.just("figures")))
                    .post(
                        "/tokenize",
                        (_, _) -> Mono.fromRunnable(calls::incrementAndGet).then(Mono.never())))
            .bindNow();
    URI url = URI.create("http://127.0.0.1:" + worker.port());
    try (WorkerClient client = new WorkerClient("")) {
      Disposable waiting =
          Flux.range(0, WorkerClient.MAX_CONNECTIONS)
              .flatMap(_ -> client.post(url, "/tokenize", new byte[1]))
              .subscribe();
      await()
          .atMost(Duration.ofMinutes(1))
          .until(() -> calls.get() == WorkerClient.MAX_CONNECTIONS);

      assertThat(client.get(url, "/metrics").block()).isEqualTo("figures");
      waiting.dispose();
    } finally {
      worker.disposeNow();
    }
  }
}
