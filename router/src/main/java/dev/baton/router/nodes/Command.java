package dev.baton.router.nodes;

import dev.baton.protocol.Wire;

/** What an operator can tell a node to do. */
public enum Command {
  DRAIN(Wire.DRAIN),
  CORDON(Wire.CORDON),
  UNCORDON(Wire.UNCORDON);

  private final String route;

  Command(String route) {
    this.route = route;
  }

  String route() {
    return route;
  }
}
