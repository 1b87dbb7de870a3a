package dev.baton.prefill;

import dev.baton.node.NodeApplication;
import dev.baton.protocol.Role;
import java.util.List;

/** The process behind {@code baton prefill}. It only lends, for which every node has the routes. */
public final class PrefillApplication {
  private PrefillApplication() {}

  public static void main(String[] args) {
    NodeApplication.run(Role.PREFILL, 8100, List.of(), args);
  }
}
