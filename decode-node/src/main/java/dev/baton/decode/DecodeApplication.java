package dev.baton.decode;

import dev.baton.node.NodeApplication;
import dev.baton.protocol.Role;

/** The process behind {@code baton decode}. */
public final class DecodeApplication {
  private DecodeApplication() {}

  public static void main(String[] args) {
    NodeApplication.run(Role.DECODE, 8200, DecodeRoutes.class, args);
  }
}
