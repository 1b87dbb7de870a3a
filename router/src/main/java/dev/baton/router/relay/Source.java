package dev.baton.router.relay;

import dev.baton.router.error.ApiException;
import dev.baton.router.wire.WorkerRequest;

/** Where an answer comes from. */
interface Source {
  void start();

  /** See {@link WorkerRequest#pause}. */
  void pause(boolean paused);

  /** Stops all work for it, and has its outlet fail. */
  void abort(ApiException error);

  /** Stops all work for it. Its outlet hears no more. */
  void close();
}
