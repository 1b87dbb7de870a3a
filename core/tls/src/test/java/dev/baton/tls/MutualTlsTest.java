package dev.baton.tls;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.security.PublicKey;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLServerSocket;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManager;
import org.junit.jupiter.api.Test;

class MutualTlsTest {
  private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();
  private static final int GREETING = 42;

  /** Kept by a client that got through. */
  private PublicKey serverKey;

  @Test
  void holdersOfOneSecretHearEachOther() throws Exception {
    assertThat(heardByServer(holding("one"), holding("one"))).isEqualTo(GREETING);
  }

  @Test
  void aClientSaysNothingToAServerWithAnotherSecret() {
    assertThatThrownBy(() -> heardByServer(holding("one"), holding("another")))
        .isInstanceOf(ExecutionException.class)
        .hasCauseInstanceOf(IOException.class);
    assertThat(serverKey).isNull();
  }

  @Test
  void aServerHearsNothingFromAClientThatOnlyKnowsItsPublicKey() throws Exception {
    heardByServer(holding("one"), holding("one"));
    SSLContext stranger = SSLContext.getInstance(MutualTls.PROTOCOL);
    stranger.init(null, new TrustManager[] {new PinnedKey(serverKey)}, null);

    assertThatThrownBy(() -> heardByServer(holding("one"), stranger))
        .isInstanceOf(ExecutionException.class)
        .hasMessageContaining("certificate");
  }

  private static SSLContext holding(String secret) {
    return MutualTls.of(secret.getBytes(UTF_8)).context();
  }

  private int heardByServer(SSLContext server, SSLContext client) throws Exception {
    try (var listener =
        (SSLServerSocket) server.getServerSocketFactory().createServerSocket(0, 1, LOOPBACK)) {
      listener.setSSLParameters(MutualTls.parameters());
      FutureTask<Integer> heard =
          new FutureTask<>(() -> {
            try (Socket accepted = listener.accept()) {
              return accepted.getInputStream().read();
            }
          });
      Thread.ofPlatform().start(heard);
      try (var socket =
          (SSLSocket) client.getSocketFactory().createSocket(LOOPBACK, listener.getLocalPort())) {
        socket.setSSLParameters(MutualTls.parameters());
        socket.getOutputStream().write(GREETING);
        serverKey = socket.getSession().getPeerCertificates()[0].getPublicKey();
        return heard.get();
      } catch (IOException refused) {
        return heard.get();
      }
    }
  }
}
