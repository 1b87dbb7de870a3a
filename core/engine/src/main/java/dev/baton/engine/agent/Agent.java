package dev.baton.engine.agent;

/** State that one thread owns, with work of its own to do between other threads' calls. */
public interface Agent {
  /** Does a bounded amount of work, deadlines included, and tells whether there is more at once. */
  boolean work();

  /** The last call, when the thread ends. Whoever waits on this agent must hear of it. */
  void stop(String reason);
}
