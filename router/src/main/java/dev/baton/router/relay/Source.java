package dev.baton.router.relay;

/** Where an answer comes from. */
interface Source {
  void start();

  /** See {@link WorkerRequest#pause}. */
  void pause(boolean paused);

  /** Stops all work for it. Its outlet hears no more. */
  void close();
}
