package dev.baton.decode;

import dev.baton.protocol.Wire;
import dev.baton.protocol.lease.Commit;
import dev.baton.protocol.lease.LeaseId;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import reactor.core.Disposable;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.netty.http.client.HttpClient;
import reactor.netty.http.websocket.WebsocketInbound;
import reactor.netty.http.websocket.WebsocketOutbound;

/**
 * A WebSocket that stays open for the commits to one lender. Decoding waits for each, and a frame
 * costs a fraction of a request.
 */
final class CommitSocket implements AutoCloseable {
  private final Sinks.Many<byte[]> questions = Sinks.many().unicast().onBackpressureBuffer();

  /** In the order of asking, and bounded by the jobs that the engine admits. */
  private final Queue<CompletableFuture<Commit>> unanswered = new ArrayDeque<>();

  private final Disposable connection;
  private volatile @Nullable Throwable ending;

  CommitSocket(HttpClient http, String url) {
    connection =
        http.websocket()
            .uri(url)
            .handle(this::converse)
            .subscribe(_ -> {}, this::end, () -> end(new IOException("it hung up")));
  }

  synchronized CompletableFuture<Commit> commit(LeaseId lease) {
    if (ending != null) {
      return CompletableFuture.failedFuture(ending);
    }
    CompletableFuture<Commit> answer = new CompletableFuture<>();
    unanswered.add(answer);
    var _ = questions.tryEmitNext(Wire.JSON.writeValueAsBytes(lease)); // fails only as it ends
    return answer;
  }

  boolean isOpen() {
    return ending == null;
  }

  @Override
  public void close() {
    end(new IOException("the link is closed"));

    connection.dispose();
  }

  private Mono<Void> converse(WebsocketInbound in, WebsocketOutbound out) {
    return Mono.firstWithSignal(
        in.aggregateFrames()
            .receive()
            .asByteArray()
            .map(answer -> Wire.JSON.readValue(answer, Commit.class))
            .doOnNext(this::answered)
            .then(),
        out.sendByteArray(questions.asFlux()).then());
  }

  private synchronized void answered(Commit commit) {
    if (ending == null) {
      unanswered.remove().complete(commit);
    }
  }

  private synchronized void end(Throwable cause) {
    ending = cause;
    while (!unanswered.isEmpty()) {
      unanswered.remove().completeExceptionally(cause);
    }
  }
}
