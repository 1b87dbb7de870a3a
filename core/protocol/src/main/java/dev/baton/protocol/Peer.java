package dev.baton.protocol;

import static java.util.Objects.requireNonNull;

import java.net.URI;

/** A node as of one boot. After a restart the same URL is another peer. */
public record Peer(String id, URI url) {
  public Peer {
    requireNonNull(id, "id");
    if (url.getHost() == null) {
      throw new IllegalArgumentException("a peer needs a URL with a host");
    }
  }
}
