package dev.baton.engine.gpu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.baton.device.DeviceKind;
import dev.baton.device.Devices;
import dev.baton.device.Gpu;
import dev.baton.engine.backend.Reference;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;

/** Opens either of the two devices of testdata/gpu-double, which really run the kernels. */
public final class GpuDouble {
  private GpuDouble() {}

  public static Gpu open(DeviceKind kind, int index) {
    return open(kind, index, "tuned");
  }

  public static Gpu open(DeviceKind kind, int index, String kernels) {
    assumeTrue(
        System.getProperty("os.name").equals("Linux")
            && System.getProperty("os.arch").equals("amd64"));
    try {
      Process make = new ProcessBuilder("make", "-sC", Reference.TESTDATA + "/gpu-double").start();
      assertThat(make.onExit().join().exitValue()).as("make in testdata/gpu-double").isZero();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    String built = Reference.TESTDATA.resolveSibling("target/gpu-double").toString();
    return (Gpu)
        Devices.open(
            kind,
            index,
            Map.of(
                "BATON_" + kind + "_LIB",
                built,
                "XDG_CACHE_HOME",
                built,
                "BATON_KERNELS",
                kernels));
  }
}
