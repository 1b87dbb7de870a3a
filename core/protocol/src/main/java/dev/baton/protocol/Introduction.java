package dev.baton.protocol;

import java.util.List;

/** Prefill nodes, and decode nodes that drain, for a decode node to link to ahead of need. */
public record Introduction(List<Peer> prefills) {
  public Introduction {
    if (prefills == null) {
      throw new IllegalArgumentException("an introduction needs its prefills");
    }
    prefills = List.copyOf(prefills);
  }
}
