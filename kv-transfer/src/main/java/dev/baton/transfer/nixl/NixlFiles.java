package dev.baton.transfer.nixl;

import dev.baton.transfer.Fault;
import dev.baton.transfer.TransferException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;

/** Where NIXL's C library and its UCX plug-in are. */
record NixlFiles(Path library, Path plugin) {
  static final String FOLDER_VARIABLE = "BATON_NIXL_LIB";
  static final String CURE =
      "run 'pip install --no-deps --target DIR nixl-cu13==1.5.2' and set %s to DIR"
          .formatted(FOLDER_VARIABLE);

  private static final String LIBRARY = "libnixl_capi.so";
  private static final String PLUGIN = "libplugin_UCX.so";

  /** The variable names the library, its folder, a prefix, or where a wheel was installed. */
  static NixlFiles find(Map<String, String> environment) {
    String variable = environment.getOrDefault(FOLDER_VARIABLE, "");
    if (variable.isBlank()) {
      throw missing(FOLDER_VARIABLE + " is not set");
    }
    Path given = Path.of(variable).toAbsolutePath();
    Path root = given.endsWith(LIBRARY) ? given.resolveSibling("") : given;
    Path folder =
        Stream.of(
                "",
                ".nixl_cu13.mesonpy.libs",
                ".nixl_cu12.mesonpy.libs",
                "lib/x86_64-linux-gnu",
                "lib/aarch64-linux-gnu",
                "lib64",
                "lib")
            .map(root::resolve)
            .filter(candidate -> Files.isRegularFile(candidate.resolve(LIBRARY)))
            .findFirst()
            .orElseThrow(() -> missing("there is no %s under %s".formatted(LIBRARY, root)));
    // NIXL looks for its plug-ins by the same rule.
    Path plugins =
        Path.of(environment.getOrDefault("NIXL_PLUGIN_DIR", folder.resolve("plugins").toString()));
    if (!Files.isRegularFile(plugins.resolve(PLUGIN))) {
      throw new TransferException(
          Fault.NO_LIBRARY,
          "NIXL has no %s in %s; set NIXL_PLUGIN_DIR to its folder, or unset that, %s"
              .formatted(PLUGIN, plugins, CURE));
    }
    return new NixlFiles(folder.resolve(LIBRARY), plugins.resolve(PLUGIN).toAbsolutePath());
  }

  private static TransferException missing(String cause) {
    return new TransferException(Fault.NO_LIBRARY, "NIXL was not found: " + cause + "; " + CURE);
  }
}
