package dev.baton.decode;

import dev.baton.node.NodeApplication;
import dev.baton.protocol.Role;
import java.util.List;

/** The process behind {@code baton decode}. */
public final class DecodeApplication {
  static final List<Class<?>> PARTS = List.of(DecodeRoutes.class, HttpLenders.class);

  private DecodeApplication() {}

  public static void main(String[] args) {
    NodeApplication.run(Role.DECODE, 8200, PARTS, args);
  }
}
