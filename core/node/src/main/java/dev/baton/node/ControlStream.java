package dev.baton.node;

import dev.baton.handoff.Cancellable;
import dev.baton.handoff.Outlet;
import java.util.function.Function;
import reactor.core.publisher.Flux;

/** Carries an {@link Outlet}'s messages in an HTTP response. */
public final class ControlStream {
  /** Unsent messages at which a reader that has stalled is cut off, and its work stopped. */
  private static final int MAX_BACKLOG = 16_384;

  private ControlStream() {}

  /** Starts the work when the response begins, and cancels it however the response ends. */
  public static <T> Flux<T> of(Function<Outlet<T>, Cancellable> start) {
    return Flux.<T>create(
            sink -> {
              Cancellable work =
                  start.apply(
                      new Outlet<>() {
                        @Override
                        public void send(T message) {
                          sink.next(message);
                        }

                        @Override
                        public void close() {
                          sink.complete();
                        }
                      });
              sink.onCancel(work::cancel);
            })
        .onBackpressureBuffer(MAX_BACKLOG);
  }
}
