package dev.baton.it;

import java.io.IOException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.ClassOrderer;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestClassOrder;

/**
 * Runs three groups of cases on one cluster. Those that end processes come last, to save starts.
 */
@TestClassOrder(ClassOrderer.OrderAnnotation.class)
@Tag("slow")
class TappedClusterTest {
  @AutoClose private static TappedCluster rig;

  @BeforeAll
  static void start() throws IOException {
    rig = new TappedCluster();
  }

  @BeforeEach
  void mend() throws IOException {
    rig.mend();
  }

  @AfterEach
  void nothingIsLeftBehind() {
    rig.awaitClean(Cluster.PATIENCE);
  }

  @Nested
  @Order(1)
  class Overload extends OverloadCases {
    Overload() {
      super(rig);
    }
  }

  @Nested
  @Order(2)
  class Abandonment extends AbandonmentCases {
    Abandonment() {
      super(rig);
    }
  }

  @Nested
  @Order(3)
  class Failover extends FailoverCases {
    Failover() {
      super(rig);
    }
  }
}
