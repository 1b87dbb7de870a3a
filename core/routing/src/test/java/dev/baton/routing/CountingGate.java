package dev.baton.routing;

import dev.baton.routing.cluster.Gate;

/** A gate that a test shuts, and that counts what it is told. */
final class CountingGate implements Gate {
  boolean shut;
  int entered;
  int successes;
  int faults;
  int left;
  boolean closed;

  @Override
  public boolean tryEnter() {
    entered += shut ? 0 : 1;
    return !shut;
  }

  @Override
  public void succeeded() {
    successes++;
  }

  @Override
  public void faulted() {
    faults++;
  }

  @Override
  public void left() {
    left++;
  }

  @Override
  public void close() {
    closed = true;
  }
}
