package dev.baton.transfer.peer;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.device.DeviceKind;
import dev.baton.transfer.Damage;
import dev.baton.transfer.Fault;
import dev.baton.transfer.TransferException;
import dev.baton.transfer.host.Place;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class PeerFuzzTest {
  private static final int ROUNDS = 20_000;

  private final Random random = new Random(1);

  @Test
  void aDamagedGreetingIsUsableOrEndsTheConnection() throws IOException {
    Offer keys = new Offer.Keys("ucx", List.of(new byte[9], new byte[3]));
    Place place = new Place("boot", "pids", Map.of("UCX_TLS", "cma"), false, true);
    Offer none = new Offer.None(Fault.PROVIDER, "none");
    ByteArrayOutputStream valid = new ByteArrayOutputStream();
    new Greeting(
            DeviceKind.CPU,
            "",
            place,
            4096,
            new Greeting.Pattern(7, 64),
            512,
            keys,
            none,
            none,
            keys)
        .write(new DataOutputStream(valid));
    int refused = 0;
    for (int round = 0; round < ROUNDS; round++) {
      ByteArrayInputStream in = new ByteArrayInputStream(Damage.to(valid.toByteArray(), random));
      try {
        Greeting read = Greeting.read(new DataInputStream(in));
        assertThat(List.of(read.bytes(), (long) read.probe().bytes(), (long) read.slotBytes()))
            .allMatch(size -> size > 0);
      } catch (IOException e) {
        refused++;
      }
    }
    assertThat(refused).isStrictlyBetween(0, ROUNDS);
  }

  /** Parsing a card looks up no name and opens no connection. */
  @Test
  void aDamagedCardIsWholeOrRefused() {
    byte[] valid = ("127.0.0.1 4000 " + "ab".repeat(Card.SECRET_BYTES)).getBytes(US_ASCII);
    int refused = 0;
    for (int round = 0; round < ROUNDS; round++) {
      try {
        Card card = Card.parse(new String(Damage.to(valid, random), US_ASCII));
        assertThat(card.secret()).hasSize(Card.SECRET_BYTES);
      } catch (TransferException e) {
        assertThat(e.fault()).isEqualTo(Fault.REFUSED);
        refused++;
      }
    }
    assertThat(refused).isStrictlyBetween(0, ROUNDS);
  }
}
