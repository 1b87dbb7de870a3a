package dev.baton.transfer.read;

import dev.baton.transfer.TransferPath;
import dev.baton.transfer.peer.Session;

/** The reading side of one way to take a path. */
public interface Carrier {
  TransferPath path();

  /**
   * Blocks, within a deadline, until reads can be tried.
   *
   * @throws RuntimeException with the cause and the cure, if they cannot
   */
  Route open(Session peer);
}
