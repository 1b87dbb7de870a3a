package dev.baton.device.cuda;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.device.DeviceException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class LibraryTest {
  @Test
  void listedFoldersComeBeforeTheLoadersPathAndTheToolkit() {
    Map<String, String> environment = Map.of("BATON_CUDA_LIB", "/a::/b c/", "CUDA_HOME", "/cuda");

    assertThat(Library.candidates(List.of("x.so"), environment))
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
    assertThatThrownBy(() -> Library.ofToolkit("absent", "nvidia-absent", 12))
        .isInstanceOf(DeviceException.class)
        .hasMessageContainingAll("libabsent.so.12", "nvidia-absent", "BATON_CUDA_LIB")
        .hasMessageNotContaining(".so.13");
  }
}
