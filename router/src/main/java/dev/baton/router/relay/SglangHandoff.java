package dev.baton.router.relay;

import dev.baton.router.request.Endpoint;
import dev.baton.router.splice.Members;
import dev.baton.router.wire.WorkerError;
import dev.baton.router.wire.WorkerRequest;
import dev.baton.routing.cluster.Node;
import dev.baton.routing.placement.Assignment;
import io.netty.buffer.ByteBuf;
import java.time.Duration;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** SGLang's two requests, at once. The workers meet in a room that is new for each attempt. */
final class SglangHandoff implements Handoff {
  /**
   * The prefill worker answers when its KV has arrived, so hardly later than the decode worker
   * begins.
   */
  private static final Duration LATE_ANSWER_WAIT = Duration.ofSeconds(5);

  private final Order order;
  private final Listener listener;
  private final WorkerRequest prefill;
  private final WorkerRequest decode;
  private @Nullable ScheduledFuture<?> deadline;
  private boolean closed;

  SglangHandoff(Order order, Assignment nodes, Members body, Listener listener) {
    this.order = order;
    this.listener = listener;
    Node lender = nodes.prefill().orElseThrow();
    String host = '"' + lender.url().getHost() + '"';
    String port = Integer.toString(order.pool().workers().bootstrapPort(lender.url()));
    int prompts = order.endpoint() == Endpoint.COMPLETIONS ? body.batch("prompt").size() : 0;
    Members both =
        body.with("bootstrap_host", forEach(prompts, () -> host))
            .with("bootstrap_port", forEach(prompts, () -> port))
            .with("bootstrap_room", forEach(prompts, SglangHandoff::room));
    prefill = order.post(lender, both, new Prefill());
    decode = order.post(nodes.decode(), both, listener);
    order.pool().workers().links().handedOver(nodes, true);
  }

  /** A worker counts up from a room for further samples, and 0 is for its own health check. */
  private static String room() {
    return Long.toString(
        ThreadLocalRandom.current().nextLong(1, Long.MAX_VALUE - Integer.MAX_VALUE));
  }

  /** One value, or an array of them if the prompts are a batch. */
  private static String forEach(int prompts, Supplier<String> value) {
    return prompts == 0
        ? value.get()
        : Stream.generate(value).limit(prompts).collect(Collectors.joining(",", "[", "]"));
  }

  @Override
  public void pause(boolean paused) {
    decode.pause(paused);
  }

  /**
   * A worker that sees its client leave frees its blocks. After a whole answer, the connection is
   * worth a wait.
   */
  @Override
  public void close() {
    closed = true;
    if (decode.isAnswered() && !prefill.isOver()) {
      deadline = order.after(LATE_ANSWER_WAIT, prefill::close);
    } else {
      prefill.close();
    }
    decode.close();
  }

  private final class Prefill implements WorkerRequest.Listener {
    @Override
    public void part(ByteBuf bytes, boolean isStream, boolean isLast) {
      bytes.release();
      if (isLast && !closed) {
        listener.computed();
      } else if (isLast && deadline != null) {
        deadline.cancel(false); // or it keeps the whole request in the heap
      }
    }

    @Override
    public void failed(WorkerError error) {
      if (!closed) {
        listener.prefillFailed(error);
      }
    }
  }
}
