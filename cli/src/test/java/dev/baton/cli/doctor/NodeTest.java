package dev.baton.cli.doctor;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NodeTest {
  private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

  @ParameterizedTest
  @ValueSource(
      strings = {"node:8100", " http://node:8100/ ", "HTTP://node:8100/node/card", "node:8100/v1"})
  void aUrlIsTakenAsPeopleWriteIt(String given) throws Exception {
    assertThat(Node.parse(given)).hasToString("http://node:8100");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"", "htp://node:1", "http:/node:1", "http//node:1", "node:81oo", "node:99999"})
  void aTypoIsQuotedBesideAnExample(String given) {
    assertThatThrownBy(() -> Node.parse(given)).hasMessageContainingAll("'" + given, "such as");
  }

  @Test
  void aClosedPortIsNamed() throws Exception {
    try (Socket neverListening = new Socket()) {
      neverListening.bind(new InetSocketAddress(LOOPBACK, 0));
      String url = "http://127.0.0.1:" + neverListening.getLocalPort();
      assertThatThrownBy(() -> Node.find(url)).hasMessageContaining("cannot connect to " + url);
    }
  }

  @Test
  void aPortWithAnotherProtocolIsNamed() throws Exception {
    try (ServerSocket server = new ServerSocket(0, 8, LOOPBACK)) {
      Thread.ofVirtual().start(() -> hangUpOnEveryone(server));
      assertThatThrownBy(() -> Node.find("127.0.0.1:" + server.getLocalPort()))
          .hasMessageContaining("does not speak HTTP");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"<html>It works</html>", "[]", "{\"status\": \"up\"}"})
  void anotherWebServerIsNotANode(String page) throws Exception {
    HttpServer server = HttpServer.create(new InetSocketAddress(LOOPBACK, 0), 0);
    server.createContext(
        "/",
        exchange -> {
          try (exchange) {
            exchange.sendResponseHeaders(200, 0);
            exchange.getResponseBody().write(page.getBytes(UTF_8));
          }
        });
    server.start();
    try {
      assertThatThrownBy(() -> Node.find("127.0.0.1:" + server.getAddress().getPort()))
          .hasMessageContaining("is not a Baton node");
    } finally {
      server.stop(0);
    }
  }

  @Test
  void aWildcardHostLeavesTheChoiceToTheDoctor() throws Exception {
    assertThat(DoctorCommand.address("0.0.0.0", null)).isEqualTo(LOOPBACK);
    assertThat(DoctorCommand.address("localhost", null)).isEqualTo(LOOPBACK);
  }

  private static void hangUpOnEveryone(ServerSocket server) {
    try {
      while (!server.isClosed()) {
        server.accept().close();
      }
    } catch (IOException closed) {
      // The test is over.
    }
  }
}
