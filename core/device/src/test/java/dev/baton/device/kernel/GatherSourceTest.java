package dev.baton.device.kernel;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.baton.device.DeviceException;
import dev.baton.device.cuda.Nvrtc;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Needs NVRTC but no GPU. */
class GatherSourceTest {
  @ParameterizedTest
  @ValueSource(ints = {80, 90})
  void theKernelCompiles(int capability) {
    byte[] cubin = nvrtc().compile(KernelGatherer.source(), capability);

    assertThat(new String(cubin, ISO_8859_1).split("\0")).contains("gather");
  }

  private static Nvrtc nvrtc() {
    try {
      return new Nvrtc(Integer.MAX_VALUE);
    } catch (DeviceException missing) {
      assumeTrue("true".equals(System.getenv("CI")), missing.getMessage());
      throw missing;
    }
  }
}
