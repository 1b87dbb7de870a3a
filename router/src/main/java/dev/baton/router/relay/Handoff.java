package dev.baton.router.relay;

import dev.baton.router.splice.Members;
import dev.baton.router.wire.WorkerError;
import dev.baton.router.wire.WorkerRequest;
import dev.baton.routing.PoolKind;
import dev.baton.routing.placement.Assignment;

/** The requests of one attempt, in the protocol of its workers. */
interface Handoff {
  /**
   * Where a hand-off reports: the decode worker's answer and trouble, and the prefill worker's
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
  static Handoff start(Order order, Assignment nodes, Members body, Listener listener) {
    if (nodes.prefill().isEmpty()) {
      return new Alone(order.post(nodes.decode(), body, listener));
    }
    return order.pool().settings().kind() == PoolKind.VLLM
        ? new VllmHandoff(order, nodes, body, listener)
        : new SglangHandoff(order, nodes, body, listener);
  }

  /** A plain replica computes the prompt itself. */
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
