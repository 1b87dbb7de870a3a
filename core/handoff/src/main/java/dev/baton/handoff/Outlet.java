package dev.baton.handoff;

/** The writing end of a stream of messages. Calls come one at a time and must not block. */
public interface Outlet<T> {
  void send(T message);

  /** Nothing more will be sent. */
  void close();
}
