package dev.baton.router.relay;

import dev.baton.router.answer.StreamEvent;
import dev.baton.router.answer.Usage;
import dev.baton.router.error.ApiException;
import dev.baton.router.wire.WorkerRequest;
import dev.baton.routing.placement.Assignment;
import io.netty.buffer.ByteBuf;
import org.jspecify.annotations.Nullable;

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
   * @param last ends a stream that has begun; null if the worker's own error event has
   */
  void fail(ApiException error, @Nullable StreamEvent last);
}
