package dev.baton.transfer.peer;

import dev.baton.transfer.Fault;
import dev.baton.transfer.TransferException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.security.SecureRandom;
import java.util.HexFormat;

/** Where a process listens, and the secret that it drew at this boot. */
public record Card(InetSocketAddress address, byte[] secret) {
  static final int SECRET_BYTES = 32;

  static Card draw(InetSocketAddress address) {
    byte[] secret = new byte[SECRET_BYTES];
    new SecureRandom().nextBytes(secret);
    return new Card(address, secret);
  }

  public static Card parse(String text) {
    String[] fields = text.strip().split(" ", -1);
    if (fields.length != 3 || fields[2].length() != 2 * SECRET_BYTES) {
      throw new TransferException(Fault.REFUSED, "a card is an address, a port and a secret");
    }
    try {
      return new Card(
          new InetSocketAddress(InetAddress.ofLiteral(fields[0]), Integer.parseInt(fields[1])),
          HexFormat.of().parseHex(fields[2]));
    } catch (IllegalArgumentException e) {
      throw new TransferException(Fault.REFUSED, "a card is an address, a port and a secret", e);
    }
  }

  public String text() {
    return "%s %s %s"
        .formatted(
            address.getAddress().getHostAddress(),
            address.getPort(),
            HexFormat.of().formatHex(secret));
  }

  /** Leaves the secret out, so that it is safe in logs. */
  @Override
  public String toString() {
    return address.getAddress().getHostAddress() + ":" + address.getPort();
  }
}
