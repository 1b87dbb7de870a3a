package dev.baton.router.api;

import dev.baton.router.error.ApiException;
import dev.baton.router.request.Limits;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.springframework.core.io.buffer.DataBuffer;
import org.springframework.core.io.buffer.DataBufferLimitException;
import org.springframework.core.io.buffer.DataBufferUtils;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;

/** Reads request bodies and works on them away from the event loops, in bounded time and space. */
@Component
final class Intake implements AutoCloseable {
  /** Of the largest size: room for all that are being read, are waiting or are being tokenized. */
  private static final long MAX_HELD_BODIES = 8;

  private static final int MAX_WAITING = 4096;
  private static final int THREADS = Math.clamp(Runtime.getRuntime().availableProcessors(), 2, 8);

  private final Limits limits;
  private final AtomicLong heldBytes = new AtomicLong();
  private final Scheduler workers =
      Schedulers.fromExecutorService(
          new ThreadPoolExecutor(
              THREADS,
              THREADS,
              0,
              TimeUnit.SECONDS,
              new ArrayBlockingQueue<>(MAX_WAITING),
              Thread.ofPlatform().name("intake-", 0).daemon().factory()));

  Intake(Limits limits) {
    this.limits = limits;
  }

  <T> Mono<T> read(ServerHttpRequest request, Function<byte[], T> work) {
    if (request.getHeaders().getContentLength() > limits.maxBodyBytes()) {
      return Mono.error(limits.bodyTooLarge());
    }
    return Mono.using(
            AtomicLong::new,
            share -> body(request, share).flatMap(body -> apart(() -> work.apply(body))),
            share -> heldBytes.addAndGet(-share.get()))
        .onErrorMap(DataBufferLimitException.class, _ -> limits.bodyTooLarge());
  }

  /** The same, for a body that has been read already. */
  <T> Mono<T> take(byte[] body, Function<byte[], T> work) {
    return Mono.using(
        () -> heldBytes.addAndGet(body.length),
        held ->
            held > MAX_HELD_BODIES * limits.maxBodyBytes()
                ? Mono.error(full())
                : apart(() -> work.apply(body)),
        _ -> heldBytes.addAndGet(-body.length));
  }

  private <T> Mono<T> apart(Callable<T> work) {
    return Mono.fromCallable(work)
        .subscribeOn(workers)
        .onErrorMap(RejectedExecutionException.class, _ -> full());
  }

  private Mono<byte[]> body(ServerHttpRequest request, AtomicLong share) {
    Flux<DataBuffer> parts =
        request
            .getBody()
            .doOnNext(part -> {
              share.addAndGet(part.readableByteCount());
              if (heldBytes.addAndGet(part.readableByteCount())
                  > MAX_HELD_BODIES * limits.maxBodyBytes()) {
                throw full();
              }
            });
    return DataBufferUtils.join(parts, limits.maxBodyBytes())
        .map(Intake::drain)
        .defaultIfEmpty(new byte[0]);
  }

  private static byte[] drain(DataBuffer buffer) {
    byte[] bytes = new byte[buffer.readableByteCount()];
    buffer.read(bytes);
    DataBufferUtils.release(buffer);
    return bytes;
  }

  private static ApiException full() {
    return ApiException.busy("too many requests are waiting to be tokenized");
  }

  @Override
  public void close() {
    workers.dispose();
  }
}
