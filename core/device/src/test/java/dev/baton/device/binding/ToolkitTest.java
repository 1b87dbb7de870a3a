package dev.baton.device.binding;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.device.DeviceException;
import dev.baton.device.DeviceKind;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ToolkitTest {
  @Test
  void listedFoldersComeBeforeTheLoadersPathAndTheToolkit() {
    Map<String, String> environment = Map.of("BATON_CUDA_LIB", "/a::/b c/", "CUDA_HOME", "/cuda");

    assertThat(new Toolkit(DeviceKind.CUDA, environment).candidates(List.of("x.so")))
        .containsExactly(
            "/a/x.so",
            "/b c/x.so",
            "x.so",
            "/cuda/lib64/x.so",
            "/cuda/lib/x.so",
            "/usr/local/cuda/lib64/x.so");
  }

  @Test
  void aMissingLibrarySaysWhatToInstallForThisDriver() {
    assertThatThrownBy(
            () -> new Toolkit(DeviceKind.CUDA, Map.of()).cudaPart("absent", "nvidia-absent", 12))
        .isInstanceOf(DeviceException.class)
        .hasMessageContainingAll("libabsent.so.12", "nvidia-absent", "BATON_CUDA_LIB")
        .hasMessageNotContaining(".so.13");
  }

  @Test
  void rocmHasVariablesAndAdviceOfItsOwn() {
    Toolkit rocm =
        new Toolkit(
            DeviceKind.ROCM, Map.of("BATON_ROCM_LIB", "/a", "ROCM_PATH", "/r", "CUDA_HOME", "/c"));

    assertThat(rocm.candidates(List.of("x.so")))
        .containsExactly("/a/x.so", "x.so", "/r/lib64/x.so", "/r/lib/x.so", "/opt/rocm/lib/x.so");
    assertThatThrownBy(() -> rocm.rocmPart("absent", 7))
        .hasMessageContainingAll("libabsent.so.7", "ROCM_PATH", "BATON_ROCM_LIB");
  }
}
