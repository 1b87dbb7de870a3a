package dev.baton.transfer.peer;

import dev.baton.transfer.TransferPath;
import dev.baton.transfer.read.ReadQueue;

/** The reading side of one path. */
public interface Carrier extends AutoCloseable {
  /** An open way to one peer. Closing its queue ends it. */
  record Route(String transport, ReadQueue reads) {}

  TransferPath path();

  /**
   * Blocks, within a deadline, until the path is known to work to this peer.
   *
   * @throws dev.baton.transfer.TransferException with the cause and the cure, if it does not
   */
  Route open(Card card, Greeting greeting);

  /** Ends every route, and waits until none can write to the memory. */
  @Override
  void close();
}
