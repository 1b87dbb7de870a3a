package dev.baton.protocol;

import java.util.List;

/** Prefill nodes that a decode node should link to before any request needs them. */
public record Introduction(List<Peer> prefills) {
  public Introduction {
    if (prefills == null) {
      throw new IllegalArgumentException("an introduction needs its prefills");
    }
    prefills = List.copyOf(prefills);
  }
}
