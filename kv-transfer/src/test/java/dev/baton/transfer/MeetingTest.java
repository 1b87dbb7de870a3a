package dev.baton.transfer;

import static dev.baton.transfer.Outcomes.fails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.transfer.peer.Card;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Wrong cards, and strangers at either end of a first connection. */
class MeetingTest {
  @AutoClose private final Node owner = Node.owner(Provider.SOCKET);
  @AutoClose private final Node reader = Node.open(Way.loopback(Provider.SOCKET));

  @Test
  void aCardFromAnEarlierBootOnTheSamePortIsRefused() {
    String place = owner.card().substring(0, owner.card().lastIndexOf(' '));

    fails(reader.transfer().connect(place + secret(reader)), Fault.PEER_GONE, "refused the card");
  }

  @Test
  void textThatIsNoCardIsRefusedButWhiteSpaceAroundOneIsHarmless() {
    String secret = secret(owner);
    for (String text :
        new String[] {"", "127.0.0.1 80", "127.0.0.1 x" + secret, "127.0.0.1 99999" + secret}) {
      fails(reader.transfer().connect(text), Fault.REFUSED, "a card is");
    }
    assertThat(reader.readsAll(reader.connect(" " + owner.card() + "\r\n"))).isTrue();
  }

  @Test
  void strangersWhoSendNoiseOrNothingDisturbNoLink() throws IOException {
    Link link = reader.connect(owner.card());
    Random random = new Random(1);
    try (Socket _ = dial()) {
      for (int bytes : new int[] {1, 7, 8, 40, 1000}) {
        try (Socket stranger = dial()) {
          byte[] noise = new byte[bytes];
          random.nextBytes(noise);
          stranger.getOutputStream().write(noise);
        }
      }

      assertThat(reader.readsAll(link)).isTrue();
      assertThat(reader.readsAll(reader.connect(owner.card()))).isTrue();
    }
  }

  /** Nothing, a web server, the release before this one, and half a hello. */
  @ParameterizedTest
  @ValueSource(strings = {"", "485454502f312e31", "4241544f4e4b560300", "4241544f4e4b5604010003"})
  void aListenerThatAnswersNonsenseFailsTheConnect(String answer) throws IOException {
    try (ServerSocket server = listen()) {
      CompletableFuture<Link> link = connect(server);
      try (Socket accepted = server.accept()) {
        accepted.getOutputStream().write(HexFormat.of().parseHex(answer));
        accepted.shutdownOutput();

        fails(link, Fault.PEER_GONE, "cannot link");
      }
    }
  }

  @Test
  void anImpostorOnTheOwnersPortGetsNeitherTheSecretNorAProofOfIt() throws IOException {
    try (ServerSocket server = listen()) {
      CompletableFuture<Link> link = connect(server);
      try (Socket accepted = server.accept()) {
        byte[] hello = accepted.getInputStream().readNBytes(25);
        accepted.getOutputStream().write(Arrays.copyOf(hello, 57));

        fails(link, Fault.PEER_GONE, "refused the card");
        assertThat(accepted.getInputStream().readAllBytes()).isEmpty();
      }
    }
  }

  @Test
  void aFixedPortIsTheCardsAndASecondUseOfItIsNamed() {
    int port = Card.parse(owner.card()).address().getPort();
    TransferSettings fixed = Way.loopback(Provider.SOCKET).withPort(port);
    assertThatThrownBy(() -> Transfer.open(fixed, reader.memory().buffer()))
        .hasMessageContaining("port " + port);

    reader.connect(owner.card());
    owner.transfer().close();
    try (Node restarted = Node.open(fixed)) {
      assertThat(Card.parse(restarted.card()).address().getPort()).isEqualTo(port);
    }
  }

  @Test
  @Tag("slow")
  void aListenerThatNeverAnswersIsFrozen() throws IOException {
    try (ServerSocket server = listen()) {
      fails(connect(server), Fault.PEER_FROZEN, "timed out");
    }
  }

  @Test
  void aWildcardAddressIsRefusedSinceNoPeerCouldUseIt() {
    assertThatThrownBy(() -> TransferSettings.on(InetAddress.ofLiteral("0.0.0.0")))
        .hasMessageContaining("0.0.0.0");
  }

  private Socket dial() throws IOException {
    return new Socket(
        InetAddress.getLoopbackAddress(), Card.parse(owner.card()).address().getPort());
  }

  private CompletableFuture<Link> connect(ServerSocket server) {
    String address = server.getInetAddress().getHostAddress();
    return reader.transfer().connect(address + " " + server.getLocalPort() + secret(owner));
  }

  private static ServerSocket listen() throws IOException {
    return new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
  }

  private static String secret(Node node) {
    return node.card().substring(node.card().lastIndexOf(' '));
  }
}
