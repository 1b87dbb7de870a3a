package dev.baton.text;

import ai.djl.huggingface.tokenizers.jni.LibUtils;
import ai.djl.huggingface.tokenizers.jni.TokenizersLibrary;
import ai.djl.util.Platform;
import ai.djl.util.Utils;
import dev.baton.model.ModelException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Loads the tokenizer's native library from a private copy, which is deleted at once. DJL's own
 * cache can be damaged or left half written, and DJL hides why it could not fill it.
 */
final class NativeLibrary {
  private static final String FILE = System.mapLibraryName("tokenizers");
  private static final String CACHE = "DJL_CACHE_DIR";

  static {
    // Left alone, DJL reports to a cloud's metadata service and downloads native code.
    System.setProperty("OPT_OUT_TRACKING", "true");
    System.setProperty("ai.djl.offline", "true");
    System.setProperty("RUST_FLAVOR", "cpu");
  }

  private static @Nullable TokenizersLibrary loaded;

  private NativeLibrary() {}

  static synchronized TokenizersLibrary get() {
    if (loaded == null) {
      String cache = System.getProperty(CACHE, System.getenv(CACHE));
      loadFromFirstOf(
          Stream.of(
                  cache == null || cache.isEmpty()
                      ? Path.of(System.getProperty("user.home"), ".djl.ai")
                      : Path.of(cache),
                  Path.of(System.getProperty("java.io.tmpdir")))
              .map(Path::toAbsolutePath)
              .toList());
      loaded = TokenizersLibrary.LIB;
    }
    return loaded;
  }

  private static void loadFromFirstOf(List<Path> folders) {
    List<String> failures = new ArrayList<>();
    for (Path folder : folders) {
      try {
        loadFrom(folder);
        return;
      } catch (IOException | UnsatisfiedLinkError e) {
        failures.add("%s (%s: %s)".formatted(folder, e.getClass().getSimpleName(), e.getMessage()));
      }
    }
    throw new ModelException(
        "Cannot unpack and load the tokenizer's native library in %s; set %s to a writable folder with 16 MB free that is not mounted noexec"
            .formatted(String.join(" or in ", failures), CACHE));
  }

  private static void loadFrom(Path folder) throws IOException {
    Path own = Files.createTempDirectory(Files.createDirectories(folder), "tokenizer");
    Path library = own.resolve(FILE);
    try (InputStream packed = packed()) {
      Files.copy(packed, library);
      System.load(library.toRealPath().toString());
      // DJL then finds it loaded, and unpacks nothing.
      System.setProperty("RUST_LIBRARY_PATH", library.toString());
      LibUtils.checkStatus();
    } finally {
      Utils.deleteQuietly(own);
    }
  }

  private static InputStream packed() {
    String platform = Platform.detectPlatform("tokenizers").getClassifier();
    InputStream packed =
        TokenizersLibrary.class.getResourceAsStream("/native/lib/" + platform + "/cpu/" + FILE);
    if (packed == null) {
      throw new ModelException(
          "The tokenizer has no native library for " + platform + "; run the router on Linux");
    }
    return packed;
  }
}
