package dev.baton.it;

import java.io.IOException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;

class ConsoleTest {
  private static Cluster cluster;

  @BeforeAll
  static void start() throws IOException {
    ProcessBuilder baton =
        Installation.baton(
            "up",
            "--port=0",
            "--device=cpu",
            "--disaggregate=always",
            "--model=" + Installation.TINY_MODEL,
            "--api-key=" + Installation.API_KEY,
            "--operator-token=" + Installation.OPERATOR_TOKEN);
    baton.environment().put("UCX_TLS", "tcp");
    cluster = new Cluster(baton);
  }

  @AfterAll
  static void stop() throws InterruptedException {
    cluster.close();
  }

  @Nested
  class Console extends ConsoleTour {
    @Override
    Cluster cluster() {
      return cluster;
    }
  }
}
