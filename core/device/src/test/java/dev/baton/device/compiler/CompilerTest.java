package dev.baton.device.compiler;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.device.DeviceException;
import dev.baton.device.DeviceKind;
import dev.baton.device.GpuDouble;
import dev.baton.device.GpuTools;
import dev.baton.device.binding.Library;
import dev.baton.device.binding.Toolkit;
import dev.baton.device.kernel.KernelGatherer;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("slow")
class CompilerTest {
  private static final String DOUBLED = "gfx942:xnack-";

  @TempDir Path cache;

  @ParameterizedTest
  @CsvSource({
    "ROCM, 6, gfx90a:sramecc+:xnack-",
    "ROCM, 6, gfx942",
    "CUDA, 12, sm_80",
    "CUDA, 12, sm_90",
    "CUDA, 12, sm_100",
    "CUDA, 13, sm_80",
    "CUDA, 13, sm_90",
    "CUDA, 13, sm_100"
  })
  void theGatherKernelCompiles(DeviceKind kind, int release, String architecture) {
    Toolkit tools = GpuTools.toolkit(kind);
    Library library =
        (release == 13
                ? new Toolkit(kind, Map.of("BATON_CUDA_LIB", GpuTools.path("../gpu-cuda13/lib")))
                : tools)
            .compiler(release);
    assertThat(library.fileOf(Rtc.name(kind) + "CompileProgram").toString())
        .contains(".so." + release);

    byte[] code = new Rtc(kind, library).compile(KernelGatherer.source(), architecture);

    assertThat(new String(code, ISO_8859_1)).contains("gather\0");
  }

  @ParameterizedTest
  @CsvSource({"ROCM, 6, gfx942", "CUDA, 12, sm_90"})
  void anErrorComesWithTheCompilersLog(DeviceKind kind, int release, String architecture) {
    Compiler compiler = new Compiler(GpuTools.toolkit(kind), release);

    assertThatThrownBy(
            () -> compiler.compile("__global__ void f() { undeclared(); }", architecture))
        .isInstanceOf(DeviceException.class)
        .hasMessageContainingAll(architecture, "failed", "undeclared");
  }

  @Test
  void aCrashEndsOnlyTheChild() {
    assertThatThrownBy(() -> doubled().compile("#pragma crash", Duration.ofMinutes(4)))
        .isInstanceOf(DeviceException.class)
        .hasMessageContaining("hiprtc for gfx942:xnack- crashed");
  }

  @Test
  void aCompilerThatHangsIsKilled() {
    assertThatThrownBy(() -> doubled().compile("#pragma hang", Duration.ofSeconds(1)))
        .isInstanceOf(DeviceException.class)
        .hasMessageContaining("hung for 1 s");
  }

  @Test
  void codeIsKeptBySourceArchitectureAndCompiler() throws IOException {
    String source = "extern \"C\" __global__ void f() {}";
    byte[] code =
        cached(GpuTools.toolkit(DeviceKind.CUDA).environment(), 12).compile(source, "sm_90");
    Compiler again = cached(GpuTools.toolkit(DeviceKind.CUDA).environment(), 12);
    assertThat(again.compile(source, "sm_90")).isEqualTo(code);
    assertThat(cache.resolve("baton/kernels").toFile().list()).hasSize(1);

    again.compile(source + " ", "sm_90");
    again.compile(source, "sm_80");
    cached(GpuDouble.environment(), 13).compile(source, "sm_90");
    assertThat(cache.resolve("baton/kernels").toFile().list()).hasSize(4);
  }

  @Test
  void aRuntimeWithNoLauncherCompilesInItsOwnProcess() {
    Compiler compiler = cached(GpuTools.toolkit(DeviceKind.CUDA).environment(), 12);
    String home = System.setProperty("java.home", cache.toString());
    try {
      assertThat(CompilerProcess.canStart()).isFalse();
      byte[] code = compiler.compile("extern \"C\" __global__ void lone() {}", "sm_90");
      assertThat(new String(code, ISO_8859_1)).contains("lone\0");
    } finally {
      System.setProperty("java.home", home);
    }
  }

  private Compiler cached(Map<String, String> libraries, int release) {
    return new Compiler(
        new Toolkit(
            DeviceKind.CUDA,
            Map.of(
                "BATON_CUDA_LIB",
                libraries.get("BATON_CUDA_LIB"),
                "XDG_CACHE_HOME",
                cache.toString())),
        release);
  }

  private static CompilerProcess doubled() {
    return new CompilerProcess(
        DeviceKind.ROCM,
        Path.of(GpuDouble.environment().get("BATON_ROCM_LIB"), "libhiprtc.so.7"),
        DOUBLED);
  }
}
