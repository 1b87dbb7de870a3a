package dev.baton.device;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.condition.OS;

/** The double of both vendors' libraries in testdata/gpu-double, which says what it checks. */
public final class GpuDouble {
  private static final Path ROOT = Path.of(System.getProperty("baton.root"));
  public static final Path FOLDER = ROOT.resolve("target/gpu-double");

  private GpuDouble() {}

  /** Builds it if need be, and gives the variables that lead to it. */
  public static Map<String, String> environment() {
    assumeTrue(OS.LINUX.isCurrentOs() && System.getProperty("os.arch").equals("amd64"));
    GpuTools.run("", "make", "-sC", ROOT + "/testdata/gpu-double");
    return Map.of(
        "BATON_ROCM_LIB",
        "" + FOLDER,
        "BATON_CUDA_LIB",
        "" + FOLDER,
        "XDG_CACHE_HOME",
        "" + FOLDER);
  }

  public static Gpu open(DeviceKind kind, int index) {
    return (Gpu) Devices.open(kind, index, environment());
  }
}
