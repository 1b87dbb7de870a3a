package dev.baton.transfer;

import java.net.InetAddress;

/**
 * When a link's sockets speak TLS. Either end can demand it. Whatever they choose, each first
 * proves to the other that it knows the card's secret.
 */
public enum Encryption {
  /** For a network that a mesh or a tunnel already protects. */
  NEVER,
  /** Unless both ends of the socket are on loopback. */
  BEYOND_LOOPBACK,
  ALWAYS;

  public boolean appliesTo(InetAddress address) {
    return this == ALWAYS || (this == BEYOND_LOOPBACK && !address.isLoopbackAddress());
  }
}
