package dev.baton.router;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLHandshakeException;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class TlsTest {
  private static final String PASSWORD = "password";

  @TempDir Path folder;

  @Test
  void aRouterServesHttpsAndFollowsASecretThatIsRenewed() throws Exception {
    SSLContext first = issue("first");
    SSLContext second = issue("second");
    // The kubelet's layout: each file links through ..data, which it swaps in one step.
    publish("first");
    for (String file : List.of("tls.crt", "tls.key")) {
      Files.createSymbolicLink(folder.resolve(file), Path.of("..data", file));
    }

    try (var router =
        Rig.application()
            .run(
                "--baton.decode-url=" + Rig.SHARED.decodes.getFirst().url(),
                "--baton.ssl-certfile=" + folder.resolve("tls.crt"),
                "--baton.ssl-keyfile=" + folder.resolve("tls.key"),
                "--spring.ssl.bundle.watch.file.quiet-period=50ms")) {
      String origin = "https://127.0.0.1:" + Rig.portOf(router);
      assertThat(status(first, origin)).isEqualTo(200);
      assertThatThrownBy(() -> status(second, origin)).isInstanceOf(SSLHandshakeException.class);

      publish("second");
      await().ignoreExceptions().until(() -> status(second, origin) == 200);
    }
  }

  /** Asks as a page that the router has served does. */
  private static int status(SSLContext trust, String origin) throws Exception {
    try (HttpClient client = HttpClient.newBuilder().sslContext(trust).build()) {
      var request =
          HttpRequest.newBuilder(URI.create(origin + "/admin/cluster")).header("Origin", origin);
      return client.send(request.build(), HttpResponse.BodyHandlers.discarding()).statusCode();
    }
  }

  private void publish(String name) throws IOException {
    Path next = Files.createSymbolicLink(folder.resolve("..next"), Path.of(name));
    Files.move(next, folder.resolve("..data"), ATOMIC_MOVE);
  }

  /** Writes a certificate and its key into a folder of that name, and trusts only it. */
  private SSLContext issue(String name) throws Exception {
    Path files = Files.createDirectory(folder.resolve(name));
    List<String> keytool =
        new ArrayList<>(List.of(System.getProperty("java.home") + "/bin/keytool", "-genkeypair"));
    keytool.addAll(List.of("-keyalg", "EC", "-dname", "CN=" + name, "-ext", "san=ip:127.0.0.1"));
    keytool.addAll(List.of("-keystore", files + "/store", "-storepass", PASSWORD));
    assertThat(new ProcessBuilder(keytool).start().waitFor()).isZero();

    KeyStore store = KeyStore.getInstance(files.resolve("store").toFile(), PASSWORD.toCharArray());
    byte[] key = store.getKey("mykey", PASSWORD.toCharArray()).getEncoded();
    Files.writeString(files.resolve("tls.key"), pem("PRIVATE KEY", key));
    Files.writeString(
        files.resolve("tls.crt"), pem("CERTIFICATE", store.getCertificate("mykey").getEncoded()));
    TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
    trust.init(store);
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(null, trust.getTrustManagers(), null);
    return context;
  }

  private static String pem(String kind, byte[] bytes) {
    return "-----BEGIN %1$s-----\n%2$s\n-----END %1$s-----\n"
        .formatted(kind, Base64.getMimeEncoder().encodeToString(bytes));
  }
}
