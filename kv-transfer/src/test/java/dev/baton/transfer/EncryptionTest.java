package dev.baton.transfer;

import static dev.baton.transfer.Outcomes.fails;
import static dev.baton.transfer.Outcomes.succeeds;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.transfer.peer.Card;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.security.Security;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the network between two ends can see and do. */
class EncryptionTest {
  private static final List<Range> RANGES =
      List.of(new Range(3, 0, 1), new Range(4096, 7, 16_385), new Range(1 << 20, 1 << 20, 3 << 20));

  /** The JDK changes keys after 128 GiB, which a link reaches in minutes. */
  @BeforeAll
  static void changeKeysEveryMebibyte() {
    Security.setProperty("jdk.tls.keyLimits", "AES/GCM/NoPadding KeyUpdate 2^20");
  }

  @ParameterizedTest
  @CsvSource({
    "ALWAYS, NEVER, true",
    "NEVER, ALWAYS, true",
    "BEYOND_LOOPBACK, BEYOND_LOOPBACK, false"
  })
  void eitherEndCanDemandTlsAndTheSecretNeverCrosses(
      Encryption owners, Encryption readers, boolean encrypted) throws IOException {
    try (Node owner = node(owners);
        Node reader = node(readers);
        Wiretap tap = new Wiretap(owner.card())) {
      owner.memory().fill();
      Link link = reader.connect(tap.card());
      succeeds(link.read(RangeList.of(RANGES)));

      assertThat(reader.memory().firstWrongByte(RANGES)).isEqualTo(-1);
      assertThat(link.report().encrypted()).isEqualTo(encrypted);
      assertThat(tap.hasSeen(Card.parse(owner.card()).secret())).isFalse();
      for (byte[] said :
          List.of(
              Memory.expected(2 << 20, 32).toArray(JAVA_BYTE),
              ascii("CHECKSUMS"),
              ascii("provider is socket"))) {
        assertThat(tap.hasSeen(said)).isNotEqualTo(encrypted);
      }
    }
  }

  @Test
  void byDefaultAnyAddressButLoopbackIsEncrypted() {
    InetAddress elsewhere = InetAddress.ofLiteral("203.0.113.77"); // nothing is sent to it
    TransferSettings settings = TransferSettings.on(elsewhere);

    assertThat(settings.encryption().appliesTo(elsewhere)).isTrue();
    assertThat(settings.withEncryption(false).encryption().appliesTo(elsewhere)).isFalse();
  }

  @Test
  void nobodyBetweenCanTalkTheEndsOutOfTlsOrChangeAByte() throws IOException {
    try (Node owner = node(Encryption.ALWAYS);
        Node reader = node(Encryption.NEVER);
        Wiretap tap = new Wiretap(owner.card())) {
      tap.damagedOffset = Long.BYTES; // the demand, after the magic number
      fails(reader.transfer().connect(tap.card()), Fault.PEER_GONE, "refused the card");

      tap.damagedOffset = 1 << 20;
      Link link = reader.connect(tap.card());
      fails(link.read(RangeList.of(RANGES)), Fault.NO_PATH, "Tag mismatch");
    }
  }

  @Test
  void aRecordedCallGetsOnlyAChallengeWhenItIsPlayedAgain() throws IOException {
    try (Node owner = node(Encryption.NEVER);
        Node reader = node(Encryption.NEVER);
        Wiretap tap = new Wiretap(owner.card());
        Socket replay = new Socket()) {
      reader.connect(tap.card());
      replay.connect(Card.parse(owner.card()).address());
      replay.getOutputStream().write(tap.firstCall(), 0, 57); // its hello and its proof

      assertThat(replay.getInputStream().readAllBytes()).hasSize(57);
    }
  }

  private static Node node(Encryption encryption) {
    return Node.open(
        Way.loopback(Provider.SOCKET)
            .withEncryption(encryption)
            .withBlockBytes(4096)
            .withChecksums(true));
  }

  private static byte[] ascii(String text) {
    return text.getBytes(US_ASCII);
  }
}
