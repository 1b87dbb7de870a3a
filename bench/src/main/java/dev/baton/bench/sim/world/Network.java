package dev.baton.bench.sim.world;

import dev.baton.handoff.Cancellable;
import dev.baton.handoff.Outlet;
import java.io.IOException;
import java.net.ConnectException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.function.Supplier;

/** The control protocol's two shapes, a stream and a call, each on a connection of its own. */
public final class Network {
  private final Weather weather;

  public Network(Weather weather) {
    this.weather = weather;
  }

  /** Runs {@code route} on the server, and closes {@code reader} however its stream ends. */
  public <T> Cancellable stream(
      Host client, Host server, Function<Outlet<T>, Cancellable> route, Outlet<T> reader) {
    return open(client, server, route, reader, true);
  }

  /**
   * Fails with a {@link ConnectException} if nothing listens, and with a {@link TimeoutException}
   * after {@code wait}.
   */
  public <T> CompletableFuture<T> call(
      Host client, Host server, Supplier<CompletableFuture<T>> route, Duration wait) {
    boolean refused = server.isDead();
    CompletableFuture<T> answer = new CompletableFuture<>();
    Outlet<T> reader =
        new Outlet<>() {
          @Override
          public void send(T message) {
            answer.complete(message);
          }

          @Override
          public void close() {
            answer.completeExceptionally(
                refused ? new ConnectException("refused") : new IOException("it hung up"));
          }
        };
    Function<Outlet<T>, Cancellable> reply =
        writer -> {
          var _ = route.get().thenAccept(writer::send);
          return () -> {};
        };
    Cancellable exchange = open(client, server, reply, reader, false);
    var _ = answer.whenComplete((_, _) -> exchange.cancel());
    client.after(
        wait,
        () -> {
          if (!answer.isDone()) {
            answer.completeExceptionally(new TimeoutException("it is silent"));
          }
        });
    return answer;
  }

  private <T> Cancellable open(
      Host client,
      Host server,
      Function<Outlet<T>, Cancellable> route,
      Outlet<T> reader,
      boolean lossCuts) {
    Pipe up = new Pipe(client, server, weather);
    Pipe down = new Pipe(server, client, weather);
    Exchange<T> exchange = new Exchange<>(up, down, reader, lossCuts);
    exchange.open(client, server, route);
    return exchange::cancel;
  }
}
