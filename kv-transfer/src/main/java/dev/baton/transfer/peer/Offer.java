package dev.baton.transfer.peer;

import dev.baton.transfer.Fault;
import dev.baton.transfer.TransferException;
import java.util.List;

/**
 * What an owner offers for one path. It comes from the live owner and not from the card, so a
 * native library is never given a stale or damaged key.
 */
public sealed interface Offer {
  /**
   * Returns the keys.
   *
   * @throws TransferException with the owner's reason, if it has none
   */
  Keys accept();

  /**
   * What a reader needs, which only the path itself understands.
   *
   * @param issuer the transport or provider that made them
   */
  record Keys(String issuer, List<byte[]> keys) implements Offer {
    @Override
    public Keys accept() {
      return this;
    }
  }

  /** Nothing, with the cause and the cure. */
  record None(Fault fault, String reason) implements Offer {
    @Override
    public Keys accept() {
      throw new TransferException(fault, "at the peer, " + reason);
    }
  }
}
