package dev.baton.router.relay;

import dev.baton.router.answer.Usage;
import dev.baton.router.error.ApiException;
import dev.baton.routing.placement.Assignment;
import io.netty.buffer.ByteBuf;

/** Where an answer goes. */
interface Outlet {
  /**
   * Takes over a part, as {@link WorkerRequest} gathers them. From the first on, there is no other
   * attempt.
   */
  void write(ByteBuf part, Assignment nodes, boolean isStream);

  /** The last part has been written. */
  void end(Usage usage);

  /**
   * The answer will not be whole.
   *
   * @param told whether the worker's own error event has been written
   */
  void fail(ApiException error, boolean told);
}
