package dev.baton.router.dispatch;

import dev.baton.protocol.GenerationEvent;
import dev.baton.routing.AttemptLoop;
import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.reactivestreams.Subscription;
import reactor.core.Disposable;
import reactor.core.Disposables;
import reactor.core.publisher.BaseSubscriber;
import reactor.core.publisher.Mono;

/** Reads one attempt's events from its decode node. All of its state belongs to the executor. */
final class NodeStream extends BaseSubscriber<GenerationEvent> {
  /** From the last event to the end of its stream, which frees the connection for reuse. */
  private static final Duration CLOSE_DEADLINE = Duration.ofSeconds(1);

  private final Executor executor;
  private final Consumer<GenerationEvent> events;
  private final BooleanSupplier isWanted;
  private boolean asked = true;
  private boolean endsByItself;
  private Disposable deadline = Disposables.disposed();

  /** The next event is read only while {@code isWanted}. */
  NodeStream(Executor executor, Consumer<GenerationEvent> events, BooleanSupplier isWanted) {
    this.executor = executor;
    this.events = events;
    this.isWanted = isWanted;
  }

  /** Call it when the next event may have become wanted. */
  void pull() {
    if (!asked && (endsByItself || isWanted.getAsBoolean())) {
      asked = true;
      request(1);
    }
  }

  void hangUp() {
    if (endsByItself) {
      deadline = Mono.delay(CLOSE_DEADLINE).subscribe(_ -> cancel());
    } else {
      cancel();
    }
  }

  @Override
  protected void hookOnSubscribe(Subscription subscription) {
    request(1);
  }

  @Override
  protected void hookOnNext(GenerationEvent event) {
    executor.execute(() -> {
      asked = false;
      endsByItself = event.isLast() && !(event instanceof GenerationEvent.Failed);
      events.accept(event);
      pull();
    });
  }

  @Override
  protected void hookOnComplete() {
    executor.execute(() -> {
      deadline.dispose();
      events.accept(AttemptLoop.ENDED_EARLY);
    });
  }
}
