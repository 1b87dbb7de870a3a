package dev.baton.router.intake;

import dev.baton.router.memory.Room;
import dev.baton.router.request.Limits;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.EventLoop;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Subscription;
import reactor.core.publisher.BaseSubscriber;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * Reads one body once there is room for all of it. Until then the bytes stay with the client, which
 * TCP holds back. The connection's event loop owns its state.
 */
final class BodyReader extends BaseSubscriber<ByteBuf> implements AutoCloseable {
  /** Stands for a request's own objects, so that bodies of no bytes are bounded too. */
  private static final int REQUEST_BYTES = 4 << 10;

  /** A body of unknown length that outgrows this needs room for the largest. */
  private static final int FIRST_GUESS_BYTES = 32 << 10;

  private final EventLoop loop;
  private final Room room;
  private final Room.Claim claim;
  private final Limits limits;
  private final UploadPace pace = new UploadPace();
  private final CompletableFuture<Body> whole = new CompletableFuture<>();
  private ByteBuf bytes = Unpooled.EMPTY_BUFFER;
  private boolean guessing;
  private boolean closed;
  private @Nullable Future<?> checks;
  private @Nullable Body body;

  BodyReader(EventLoop loop, Room room, Limits limits) {
    this.loop = loop;
    this.room = room;
    this.claim = room.open();
    this.limits = limits;
  }

  /** {@code announced} is the Content-Length, or negative. */
  Mono<Body> read(Flux<ByteBuf> parts, long announced, IntFunction<ByteBuf> allocator) {
    if (announced > limits.maxBodyBytes()) {
      return Mono.error(limits.bodyTooLarge());
    }
    onLoop(() -> {
      long period = UploadPace.PERIOD.toNanos();
      checks = loop.scheduleWithFixedDelay(this::check, period, period, TimeUnit.NANOSECONDS);
      guessing = announced < 0;
      int size = guessing ? FIRST_GUESS_BYTES : (int) announced;
      withRoomFor(
          size,
          () -> {
            bytes = allocator.apply(size);
            parts.subscribe(this);
          });
    });
    return Mono.fromFuture(whole, true);
  }

  private void withRoomFor(int size, Runnable then) {
    pace.waits();
    var _ =
        claim
            .growTo((long) REQUEST_BYTES + size)
            .whenComplete((_, refusal) ->
                onLoop(() -> {
                  if (refusal != null) {
                    hookOnError(refusal);
                  } else if (!closed && !whole.isDone()) {
                    pace.reads();
                    then.run();
                  }
                }));
  }

  @Override
  protected void hookOnSubscribe(Subscription subscription) {
    request(guessing ? 1 : Long.MAX_VALUE);
  }

  @Override
  protected void hookOnNext(ByteBuf part) {
    if (part.readableBytes() > limits.maxBodyBytes() - bytes.readableBytes()) {
      throw limits.bodyTooLarge();
    }
    pace.received(part.readableBytes());
    bytes.writeBytes(part);
    if (guessing && bytes.readableBytes() > FIRST_GUESS_BYTES) {
      guessing = false;
      withRoomFor(limits.maxBodyBytes(), this::requestUnbounded);
    } else if (guessing) {
      request(1);
    }
  }

  @Override
  protected void hookOnComplete() {
    stop();
    claim.settle((long) REQUEST_BYTES + bytes.capacity());
    body = new Body(bytes, claim);
    whole.complete(body);
  }

  @Override
  protected void hookOnError(Throwable error) {
    stop();
    whole.completeExceptionally(error);
  }

  private void check() {
    pace.check(claim::holdsUpOthers, room::full).ifPresent(this::hookOnError);
  }

  private void stop() {
    dispose();
    if (checks != null) {
      checks.cancel(false);
    }
  }

  private void onLoop(Runnable action) {
    if (loop.inEventLoop()) {
      action.run();
    } else {
      loop.execute(action);
    }
  }

  /** Closes the body too, if it has come. */
  @Override
  public void close() {
    onLoop(() -> {
      stop();
      closed = true;
      (body == null ? new Body(bytes, claim) : body).close();
    });
  }
}
