package dev.baton.router;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributes;
import org.springframework.core.io.ClassPathResource;

/** The nginx on the path, on loopback, with its defaults but for the given directives. */
final class Nginx implements AutoCloseable {
  final URI url;

  private final Process process;

  /** Skips the test where there is no nginx, except in CI. */
  Nginx(Path folder, URI upstream, String directives) throws IOException {
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      url = URI.create("http://127.0.0.1:" + free.getLocalPort());
    }
    String template = new ClassPathResource("nginx.conf").getContentAsString(UTF_8);
    PosixFileAttributes mine = Files.readAttributes(folder, PosixFileAttributes.class);
    String user = mine.owner().getName() + " " + mine.group().getName();
    Path settings =
        Files.writeString(
            folder.resolve("nginx.conf"),
            template.formatted(user, url.getAuthority(), upstream.getAuthority(), directives));
    Path log = folder.resolve("nginx.log");
    try {
      process =
          new ProcessBuilder(
                  "nginx", "-e", "stderr", "-p", folder.toString(), "-c", settings.toString())
              .redirectError(log.toFile())
              .start();
    } catch (IOException missing) {
      assumeTrue("true".equals(System.getenv("CI")), missing.getMessage());
      throw missing;
    }
    // It writes that file once it listens.
    await().until(() -> Files.exists(folder.resolve("nginx.pid")) || !process.isAlive());
    assertThat(process.isAlive()).as(Files.readString(log)).isTrue();
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
