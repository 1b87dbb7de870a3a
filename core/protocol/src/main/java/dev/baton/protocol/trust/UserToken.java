package dev.baton.protocol.trust;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.baton.protocol.ClusterToken;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The cluster token of one user's processes that were given none. The first to need it makes it.
 */
final class UserToken {
  private static final Set<PosixFilePermission> PRIVATE =
      PosixFilePermissions.fromString("rw-------");

  private UserToken() {}

  static ClusterToken load(Map<String, String> environment) {
    String home = variable(environment, "HOME").orElse(System.getProperty("user.home"));
    Path folder =
        Path.of(variable(environment, "XDG_CACHE_HOME").orElse(home + "/.cache"), "baton");
    Path file = folder.resolve("cluster-token");
    try {
      Files.createDirectories(folder);
      return ClusterToken.of(readOrMake(file));
    } catch (IOException e) {
      throw new IllegalStateException(
          "cannot keep a cluster token in %s (%s); set %s, or set XDG_CACHE_HOME to a writable folder"
              .formatted(file, e, ClusterToken.VARIABLE));
    }
  }

  /** The file's lock is the process's, so its threads take turns. */
  private static synchronized String readOrMake(Path file) throws IOException {
    try (FileChannel channel =
            FileChannel.open(
                file, Set.of(CREATE, READ, WRITE), PosixFilePermissions.asFileAttribute(PRIVATE));
        var _ = channel.lock()) {
      if (!Files.getPosixFilePermissions(file).equals(PRIVATE)) {
        throw new IllegalStateException(
            "other users may read the cluster token in %s; delete that file, or set %s"
                .formatted(file, ClusterToken.VARIABLE));
      }
      String secret = new String(Channels.newInputStream(channel).readAllBytes(), US_ASCII);
      if (secret.isBlank()) {
        secret = ClusterToken.newSecret();
        Channels.newOutputStream(channel).write((secret + "\n").getBytes(US_ASCII));
      }
      return secret;
    }
  }

  private static Optional<String> variable(Map<String, String> environment, String name) {
    return Optional.ofNullable(environment.get(name)).filter(value -> !value.isEmpty());
  }
}
