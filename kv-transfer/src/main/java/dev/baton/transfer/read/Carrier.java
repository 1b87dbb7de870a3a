package dev.baton.transfer.read;

import dev.baton.transfer.Rejection;
import dev.baton.transfer.TransferException;
import dev.baton.transfer.TransferPath;
import dev.baton.transfer.peer.Session;
import java.util.List;

/** The reading side of one way to take a path. */
public interface Carrier {
  TransferPath path();

  /**
   * Called before {@link #open}, with what went wrong on the faster ways.
   *
   * @throws TransferException if that makes this one unsafe to try
   */
  default void checkAfter(List<Rejection> faster) {}

  /**
   * Blocks, within a deadline, until reads can be tried.
   *
   * @throws RuntimeException with the cause and the cure, if they cannot
   */
  Route open(Session peer);
}
