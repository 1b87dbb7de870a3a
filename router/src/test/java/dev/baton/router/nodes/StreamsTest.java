package dev.baton.router.nodes;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.springframework.web.reactive.function.client.WebClient;
import reactor.core.publisher.BaseSubscriber;
import reactor.core.publisher.Flux;
import reactor.netty.DisposableServer;
import reactor.netty.http.server.HttpServer;

class StreamsTest {
  @Test
  void aStreamThatIsCancelledBetweenItsHeadAndItsBodyIsClosed() {
    CompletableFuture<Void> left = new CompletableFuture<>();
    Flux<String> endless =
        Flux.just("first\n").concatWith(Flux.never()).doOnCancel(() -> left.complete(null));
    DisposableServer node =
        HttpServer.create()
            .host("127.0.0.1")
            .handle((_, response) -> response.sendString(endless))
            .bindNow();
    BaseSubscriber<String> reader = new BaseSubscriber<>() {};
    WebClient http =
        WebClient.builder()
            .filter((request, next) -> next.exchange(request).doOnNext(_ -> reader.cancel()))
            .build();
    try {
      Streams.read(() -> http.get().uri("http://127.0.0.1:" + node.port()), String.class)
          .subscribe(reader);

      assertThat(left).succeedsWithin(Duration.ofMinutes(1));
    } finally {
      node.disposeNow();
    }
  }
}
