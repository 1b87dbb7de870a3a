package dev.baton.engine.gpu;

import static dev.baton.device.Precision.BF16;
import static dev.baton.device.Precision.F16;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.baton.device.DeviceException;
import dev.baton.device.cuda.Nvrtc;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Needs NVRTC but no GPU. */
class KernelSourceTest {
  static List<Arguments> targets() {
    return List.of(
        arguments(new Shape(BF16, 32, 4096, 14336, 32, 8, 128, 128256, 64), 90),
        arguments(new Shape(F16, 2, 100, 171, 7, 1, 16, 301, 16), 80),
        arguments(new Shape(BF16, 2, 576, 1536, 9, 3, 256, 49152, 256), 89));
  }

  @ParameterizedTest
  @MethodSource("targets")
  void everyKernelCompiles(Shape shape, int capability) {
    byte[] cubin = nvrtc().compile(KernelSource.of(shape), capability);

    assertThat(new String(cubin, ISO_8859_1).split("\0"))
        .contains(
            "embed",
            "add_bias",
            "normalize",
            "rotate_and_store",
            "attend",
            "merge_parts",
            "swiglu",
            "sample");
  }

  @Test
  void aCompileErrorComesWithTheCompilersLog() {
    Nvrtc nvrtc = nvrtc();

    assertThatThrownBy(() -> nvrtc.compile("__global__ void f() { undeclared(); }", 90))
        .isInstanceOf(DeviceException.class)
        .hasMessageContaining("undeclared");
  }

  @Test
  void aHeadThatTheKernelsCannotTileIsRefusedByName() {
    assertThatThrownBy(() -> new Shape(BF16, 26, 3200, 8640, 32, 32, 100, 32000, 64))
        .hasMessageContainingAll("head_dim", "100");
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
