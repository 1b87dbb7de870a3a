package dev.baton.it;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;

/** One node that does everything alone, for all tests to compare with. */
final class Reference {
  private static Cluster single;

  private Reference() {}

  static synchronized Completion of(Map<String, Object> request) {
    if (single == null) {
      try {
        single = Cluster.up("--model", Installation.TINY_MODEL, "--prefill=0", "--kv-blocks=256");
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      Runtime.getRuntime().addShutdownHook(new Thread(single.supervisor::destroy));
    }
    return single.complete(request).join();
  }
}
