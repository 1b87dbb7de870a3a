package dev.baton.router.relay;

import dev.baton.protocol.Origin;
import dev.baton.router.pool.ForeignPool;
import dev.baton.router.request.Endpoint;
import dev.baton.router.splice.Members;
import dev.baton.router.timeline.Recording;
import dev.baton.router.wire.WorkerRequest;
import dev.baton.routing.PoolKind;
import dev.baton.routing.cluster.Node;
import io.netty.channel.EventLoop;
import io.netty.handler.codec.http.HttpHeaders;
import java.time.Duration;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;

/**
 * What all the attempts at one request have in common.
 *
 * @param path of the endpoint, which may have several
 * @param headers for the workers
 * @param origin of all its choices, so that they take turns with other requests as one
 */
record Order(
    ForeignPool pool,
    EventLoop loop,
    Endpoint endpoint,
    String path,
    HttpHeaders headers,
    Origin origin,
    Recording recording) {
  static final String REQUEST_ID = "x-request-id";

  /** Each choice's requests have an id of their own. */
  Order forChoice(int index) {
    return new Order(
        pool,
        loop,
        endpoint,
        path,
        headers.copy().set(REQUEST_ID, headers.get(REQUEST_ID) + "-" + index),
        origin,
        recording);
  }

  boolean isSglangMessages() {
    return endpoint == Endpoint.MESSAGES && pool.settings().kind() == PoolKind.SGLANG;
  }

  /** Routing decides on whichever thread has made room. */
  void onLoop(Runnable action) {
    if (loop.inEventLoop()) {
      action.run();
    } else {
      loop.execute(action);
    }
  }

  ScheduledFuture<?> after(Duration delay, Runnable action) {
    return loop.schedule(action, delay.toNanos(), TimeUnit.NANOSECONDS);
  }

  WorkerRequest post(Node worker, Members body, WorkerRequest.Listener listener) {
    Members own = pool.workers().priorityOrder(worker.url()).apply(body, origin.priority());
    return pool.connections()
        .post(
            loop,
            worker.url(),
            path,
            isSglangMessages() ? SglangMessages.withOverrides(headers, own) : headers,
            own.write(),
            listener);
  }
}
