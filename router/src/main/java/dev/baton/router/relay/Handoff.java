package dev.baton.router.relay;

import dev.baton.router.request.Endpoint;
import dev.baton.router.splice.Members;
import dev.baton.router.wire.WorkerError;
import dev.baton.router.wire.WorkerRequest;
import dev.baton.routing.PoolKind;
import dev.baton.routing.placement.Assignment;
import io.netty.buffer.ByteBuf;

/** The requests of one attempt, in the protocol of its workers. */
interface Handoff {
  /**
   * Where a hand-off reports: the decode worker's answer or error, and the prefill worker's
   * progress.
   */
  interface Listener extends WorkerRequest.Listener {
    void computed();

    void prefillFailed(WorkerError error);
  }

  /** Call it once, at the attempt's end, however that came. The listener hears no more. */
  void close();

  /** See {@link WorkerRequest#pause}. */
  void pause(boolean paused);

  /** The body's bytes must last until the hand-off is closed or its answer begins. */
  static Handoff start(Order order, Assignment nodes, Members given, Listener listener) {
    Members body =
        order.endpoint() == Endpoint.RESPONSES
            ? given.with("request_id", '"' + ResponseIds.next(nodes.decode().url()) + '"')
            : given;
    if (nodes.prefill().isEmpty()) {
      return new Alone(order.post(nodes.decode(), body, listener));
    }
    if (!order.endpoint().generates()) { // SGLang's decode workers compute no prompt
      return new Alone(order.post(nodes.prefill().get(), body, new OnPrefill(listener)));
    }
    return order.pool().settings().kind() == PoolKind.VLLM
        ? new VllmHandoff(order, nodes, body, listener)
        : new SglangHandoff(order, nodes, body, listener);
  }

  /** The whole answer comes from the prefill worker, and so does any failure. */
  record OnPrefill(Listener listener) implements WorkerRequest.Listener {
    @Override
    public void part(ByteBuf bytes, boolean isStream, boolean isLast) {
      listener.part(bytes, isStream, isLast);
    }

    @Override
    public void failed(WorkerError error) {
      listener.prefillFailed(error);
    }
  }

  /** One worker does it all. */
  record Alone(WorkerRequest post) implements Handoff {
    @Override
    public void close() {
      post.close();
    }

    @Override
    public void pause(boolean paused) {
      post.pause(paused);
    }
  }
}
