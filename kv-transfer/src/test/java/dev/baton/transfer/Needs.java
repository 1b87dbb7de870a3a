package dev.baton.transfer;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.baton.device.DeviceKind;
import dev.baton.device.Devices;
import java.io.IOException;

/** Skips a test on a developer's machine that lacks something. In CI it goes on, and fails. */
final class Needs {
  /** The kind of GPU to test: this host's, if it has one. */
  static final DeviceKind GPU =
      Devices.count(DeviceKind.ROCM) > 0 ? Devices.best() : DeviceKind.CUDA;

  private Needs() {}

  static void library(Provider provider) {
    if (provider != Provider.SOCKET) {
      String variable = "BATON_" + provider.name() + "_LIB";
      unlessInCi(System.getenv(variable) != null, variable + " is not set");
    }
  }

  /** A GPU is the one thing that CI may lack too. */
  static void device(DeviceKind kind) {
    assumeTrue(Devices.count(kind) > 0, "needs a " + kind + " device");
  }

  static void namespaces() throws IOException, InterruptedException {
    Process trial = new ProcessBuilder("sh", "-c", "unshare -Urnmipf ip link set lo up").start();
    unlessInCi(trial.waitFor() == 0, "needs ip, unshare and the right to make user namespaces");
  }

  private static void unlessInCi(boolean present, String message) {
    assumeTrue(present || "true".equals(System.getenv("CI")), message);
  }
}
