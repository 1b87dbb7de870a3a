package dev.baton.bench.sim.node;

import dev.baton.protocol.Role;
import java.net.URI;

/** A place in the fleet, which one boot after another fills. Each starts in its role. */
public record Slot(Role role, int index) {
  /** Only a name: nothing connects to it. */
  public URI url() {
    return URI.create("http://" + this + ".invalid");
  }

  @Override
  public String toString() {
    return role + "-" + index;
  }
}
