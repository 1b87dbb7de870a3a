package dev.baton.routing.cluster;

/** A circuit breaker for one boot. It is called under the router's lock and must not call back. */
public interface Gate {
  /** Lets everything through. */
  Gate NONE = () -> true;

  /** Whether an attempt may start. If so, one of the three outcomes follows. */
  boolean tryEnter();

  /** The attempt's decode node has made a token. */
  default void succeeded() {}

  /** The node is to blame for an attempt's end, which may also come after its success. */
  default void faulted() {}

  /** The attempt has ended and says nothing of the node's health. */
  default void left() {}

  /** The boot is gone. */
  default void close() {}
}
