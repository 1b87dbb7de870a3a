package dev.baton.prefill;

import dev.baton.node.NodeApplication;
import dev.baton.protocol.Role;

/** The process behind {@code baton prefill}. */
public final class PrefillApplication {
  private PrefillApplication() {}

  public static void main(String[] args) {
    NodeApplication.run(Role.PREFILL, 8100, PrefillRoutes.class, args);
  }
}
