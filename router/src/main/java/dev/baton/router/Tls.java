package dev.baton.router;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.springframework.boot.ssl.pem.PemContent;
import org.springframework.context.ApplicationContextInitializer;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.MapPropertySource;
import org.springframework.util.Assert;

/** Turns the router's two TLS settings into a bundle, which Spring reloads when a file changes. */
final class Tls implements ApplicationContextInitializer<ConfigurableApplicationContext> {
  private static final String BUNDLE = "spring.ssl.bundle.pem.router.";

  @Override
  public void initialize(ConfigurableApplicationContext context) {
    ConfigurableEnvironment environment = context.getEnvironment();
    String certificate = environment.getProperty("baton.ssl-certfile", "");
    String key = environment.getProperty("baton.ssl-keyfile", "");
    if (certificate.isEmpty() && key.isEmpty()) {
      return;
    }
    Assert.isTrue(
        !certificate.isEmpty() && !key.isEmpty(),
        "baton.ssl-certfile and baton.ssl-keyfile must be set together");
    certificate = readable("baton.ssl-certfile", certificate);
    key = readable("baton.ssl-keyfile", key);
    requirePem(certificate, key);
    Map<String, Object> settings =
        Map.ofEntries(
            Map.entry("server.ssl.bundle", "router"),
            Map.entry(BUNDLE + "keystore.certificate", certificate),
            Map.entry(BUNDLE + "keystore.private-key", key),
            Map.entry(BUNDLE + "keystore.verify-keys", true),
            Map.entry(BUNDLE + "reload-on-update", true));
    environment.getPropertySources().addLast(new MapPropertySource("tls", settings));
  }

  private static void requirePem(String certificate, String key) {
    try {
      PemContent.load(Path.of(certificate)).getCertificates();
      PemContent.load(Path.of(key)).getPrivateKey();
    } catch (IOException | IllegalStateException e) {
      throw new IllegalArgumentException(
          "baton.ssl-certfile and baton.ssl-keyfile must hold a certificate and an unencrypted key,"
              + " both as PEM: "
              + e.getMessage());
    }
  }

  private static String readable(String property, String file) {
    Path path = Path.of(file).toAbsolutePath();
    Assert.isTrue(
        Files.isRegularFile(path) && Files.isReadable(path),
        "%s names %s, which is not a file that this user can read".formatted(property, path));
    return path.toString();
  }
}
