package dev.baton.router.relay;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.router.error.ApiException;
import dev.baton.router.splice.Members;
import dev.baton.router.wire.WorkerError;
import dev.baton.router.wire.WorkerRequest;
import dev.baton.routing.placement.Assignment;
import io.netty.buffer.ByteBuf;
import java.time.Duration;
import java.util.OptionalInt;
import java.util.concurrent.ScheduledFuture;
import org.jspecify.annotations.Nullable;

/**
 * vLLM's two requests, one after the other. Once the prefill worker has answered it holds the
 * prompt's blocks until a decode worker lets them go, so the second request is sent even if nobody
 * wants its answer.
 */
final class VllmHandoff implements Handoff {
  /**
   * For a prefill worker that has seen its client leave to close the connection, or else to answer.
   */
  private static final Duration WITHDRAWAL_WAIT = Duration.ofSeconds(30);

  /** For a request to reach a decode worker's engine. Cancelled any sooner, it frees nothing. */
  private static final Duration ADMISSION_WAIT = Duration.ofSeconds(2);

  private static final int MAX_ANSWER_DEPTH = 64;

  private final Order order;
  private final Assignment nodes;
  private final Members body;
  private final Listener listener;
  private WorkerRequest post;
  private boolean holdsBody = true;
  private boolean closed;
  private OptionalInt cachedTokens = OptionalInt.empty();
  private @Nullable ScheduledFuture<?> deadline;

  /** Whether there are blocks that the decode worker may not have taken on yet. */
  private boolean owesBlocks;

  VllmHandoff(Order order, Assignment nodes, Members body, Listener listener) {
    this.order = order;
    this.nodes = nodes;
    this.body = body;
    this.listener = listener;
    body.source().retain();
    post =
        order.post(
            nodes.prefill().orElseThrow(),
            VllmBodies.forPrefill(order.endpoint(), body),
            new Prefill());
  }

  @Override
  public void pause(boolean paused) {
    post.pause(paused);
  }

  @Override
  public void close() {
    closed = true;
    if (holdsBody) {
      post.withdraw();
      stopAfter(WITHDRAWAL_WAIT, this::stop);
    } else {
      stopOnceAdmitted();
    }
  }

  /** The wait for a connection is no part of the time that the worker has had. */
  private void stopOnceAdmitted() {
    stopAfter(
        owesBlocks ? ADMISSION_WAIT.minus(post.sinceSent()) : Duration.ZERO,
        this::stopOnceAdmitted);
  }

  private void stopAfter(Duration wait, Runnable then) {
    if (post.isOver() || !wait.isPositive()) {
      stop();
    } else {
      cancelDeadline();
      deadline = order.after(wait, then);
    }
  }

  private void stop() {
    cancelDeadline();
    post.close();
    releaseBody();
  }

  private void cancelDeadline() {
    if (deadline != null) {
      deadline.cancel(false);
    }
  }

  private void releaseBody() {
    if (holdsBody) {
      holdsBody = false;
      body.source().release();
    }
  }

  private void decode(Members answer) {
    boolean withKv = answer.has(VllmBodies.PARAMS);
    if (withKv || !closed) {
      String params = answer.raw(VllmBodies.PARAMS).toString(UTF_8);
      post =
          order.post(
              nodes.decode(), withKv ? body.with(VllmBodies.PARAMS, params) : body, new Decode());
      owesBlocks = withKv;
    }
    if (!body.value("use_beam_search").asBoolean(false)) { // which moves no KV
      order.pool().workers().links().handedOver(nodes, withKv);
    }
    releaseBody();
    if (closed) {
      stopOnceAdmitted();
    } else {
      listener.computed();
    }
  }

  private final class Prefill implements WorkerRequest.Listener {
    @Override
    public void part(ByteBuf bytes, boolean isStream, boolean isLast) {
      try {
        Members answer = Members.of(bytes, MAX_ANSWER_DEPTH);
        cachedTokens = VllmBodies.cachedTokensToReport(answer);
        decode(answer);
      } catch (ApiException e) {
        failed(WorkerError.broke("its answer is not a JSON object"));
      } finally {
        bytes.release();
      }
    }

    @Override
    public void failed(WorkerError error) {
      stop();
      if (!closed) {
        listener.prefillFailed(error);
      }
    }
  }

  private final class Decode implements WorkerRequest.Listener {
    @Override
    public void part(ByteBuf bytes, boolean isStream, boolean isLast) {
      owesBlocks = false;
      if (closed) {
        bytes.release();
        stop();
      } else {
        listener.part(
            cachedTokens.isPresent()
                ? WorkerUsage.withCached(cachedTokens.getAsInt(), bytes, isStream)
                : bytes,
            isStream,
            isLast);
      }
    }

    @Override
    public void failed(WorkerError error) {
      if (!closed) {
        listener.failed(error);
      }
    }
  }
}
