package dev.baton.transfer.nixl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.transfer.Fault;
import dev.baton.transfer.TransferException;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NixlLibraryTest {
  @TempDir Path root;

  @ParameterizedTest
  @CsvSource({
    ".nixl_cu13.mesonpy.libs, ''",
    ".nixl_cu12.mesonpy.libs, ''",
    ".nixl_cu13.mesonpy.libs, .nixl_cu13.mesonpy.libs/",
    "lib/x86_64-linux-gnu, ''",
    "my lib, my lib/libnixl_capi.so"
  })
  void findsTheLibraryFromWhatAUserWouldName(String folder, String named) throws IOException {
    Path library = touch(folder + "/libnixl_capi.so");
    Path plugin = touch(folder + "/plugins/libplugin_UCX.so");
    assertThat(NixlFiles.find(Map.of("BATON_NIXL_LIB", root + "/" + named)))
        .isEqualTo(new NixlFiles(library, plugin));
  }

  @Test
  void namesWhatIsMissing() throws IOException {
    Map<String, String> environment = Map.of("BATON_NIXL_LIB", root.toString());
    assertRefused(() -> NixlFiles.find(Map.of()), "BATON_NIXL_LIB is not set");
    assertRefused(() -> NixlFiles.find(environment), "no libnixl_capi.so under " + root);
    touch("libnixl_capi.so");
    assertRefused(() -> NixlFiles.find(environment), "no libplugin_UCX.so");
  }

  @Test
  void namesTheFunctionsThatABuildLacks() {
    assertRefused(
        () ->
            NixlLibrary.checkSymbols(name ->
                Optional.of(MemorySegment.ofAddress(1)).filter(_ -> !name.contains("_params"))),
        "lacks nixl_capi_create_params, nixl_capi_destroy_params, nixl_capi_params_add;");
  }

  private Path touch(String name) throws IOException {
    Files.createDirectories(root.resolve(name).getParent());
    return Files.createFile(root.resolve(name));
  }

  private static void assertRefused(ThrowingCallable call, String cause) {
    assertThatThrownBy(call)
        .isInstanceOfSatisfying(
            TransferException.class, e -> assertThat(e.fault()).isEqualTo(Fault.NO_LIBRARY))
        .hasMessageContainingAll(cause, NixlFiles.CURE);
  }
}
