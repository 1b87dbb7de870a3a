package dev.baton.router.nodes;

import io.netty.channel.Channel;
import java.util.function.Supplier;
import org.springframework.web.reactive.function.client.WebClient;
import reactor.core.Disposable;
import reactor.core.Disposables;
import reactor.core.publisher.Flux;
import reactor.core.publisher.SignalType;
import reactor.netty.Connection;

/** Reads streams whose node goes on until their connection closes. */
final class Streams {
  private Streams() {}

  /**
   * Cancelling it closes the connection at any moment. Between an answer's head and its body,
   * WebClient alone would keep the connection and read the stream to its end.
   */
  static <T> Flux<T> read(Supplier<WebClient.RequestHeadersSpec<?>> request, Class<T> type) {
    return Flux.defer(() -> {
      Disposable.Swap hangUp = Disposables.swap();
      return request
          .get()
          .httpRequest(sent -> hangUp.replace(() -> close(sent.getNativeRequest())))
          .retrieve()
          .bodyToFlux(type)
          // After WebClient has heard of it, or that would report the close as an error.
          .doFinally(signal -> {
            if (signal == SignalType.CANCEL) {
              hangUp.dispose();
            }
          });
    });
  }

  /** After a whole answer, the channel is the pool's or another request's. */
  private static void close(Connection exchange) {
    Channel channel = exchange.channel();
    channel
        .eventLoop()
        .execute(() -> {
          if (Connection.from(channel).equals(exchange)) {
            var _ = channel.close();
          }
        });
  }
}
