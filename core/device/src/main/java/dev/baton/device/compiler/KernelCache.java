package dev.baton.device.compiler;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Machine code on disk, which any number of processes may share. A file is named by its key's hash
 * and starts with its content's, so one that is torn is compiled again. Failing to keep one costs
 * only time.
 */
record KernelCache(Path folder) {
  /** A model's kernels are a few hundred KiB. The oldest go first. */
  static final int MAX_FILES = 256;

  private static final int HASH_BYTES = 32;
  private static final Logger LOG = LoggerFactory.getLogger(KernelCache.class);

  byte[] get(String key, Supplier<byte[]> compile) {
    Path file = folder.resolve(HexFormat.of().formatHex(hash(key.getBytes(UTF_8))));
    return read(file).orElseGet(() -> keep(file, compile.get()));
  }

  private static Optional<byte[]> read(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      byte[] expected = in.readNBytes(HASH_BYTES);
      return Optional.of(in.readAllBytes()).filter(code -> Arrays.equals(hash(code), expected));
    } catch (IOException absent) {
      return Optional.empty();
    }
  }

  private byte[] keep(Path file, byte[] code) {
    try {
      Path part = Files.createDirectories(folder).resolve(UUID.randomUUID() + ".part");
      try (OutputStream out = Files.newOutputStream(part)) {
        out.write(hash(code));
        out.write(code);
      }
      Files.move(part, file, ATOMIC_MOVE);
      prune();
    } catch (IOException e) {
      LOG.warn(
          "Kernels will be compiled again at the next start: cannot write to {} ({}). Set XDG_CACHE_HOME to a writable folder",
          folder,
          e.toString());
    }
    return code;
  }

  /** Another process may be deleting too; a file that is gone counts as the oldest. */
  private void prune() throws IOException {
    Map<Path, Long> written;
    try (Stream<Path> files = Files.list(folder)) {
      written = files.collect(Collectors.toMap(file -> file, file -> file.toFile().lastModified()));
    }
    for (Path file :
        written.keySet().stream()
            .sorted(Comparator.comparing(written::get, Comparator.reverseOrder()))
            .skip(MAX_FILES)
            .toList()) {
      Files.deleteIfExists(file);
    }
  }

  private static byte[] hash(byte[] bytes) {
    try {
      return MessageDigest.getInstance("SHA-256").digest(bytes);
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }
}
