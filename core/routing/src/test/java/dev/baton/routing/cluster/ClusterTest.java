package dev.baton.routing.cluster;

import static dev.baton.routing.Fleet.LIMIT;
import static dev.baton.routing.Fleet.MODEL;
import static dev.baton.routing.Fleet.fingerprint;
import static dev.baton.routing.Fleet.status;
import static dev.baton.routing.Fleet.url;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.protocol.Fingerprint;
import dev.baton.protocol.Peer;
import dev.baton.protocol.Role;
import dev.baton.protocol.Wire;
import dev.baton.routing.Fleet;
import java.net.URI;
import java.util.List;
import org.junit.jupiter.api.Test;

class ClusterTest {
  private static final URI URL = url("d1");
  private static final Peer D1 = new Peer("d1", URL);

  private final Cluster cluster = Fleet.of("p1", "d1");

  @Test
  void aNodeIsDownOnlyOnceItsSilenceReachesTheLimit() {
    long limit = Cluster.SILENCE_LIMIT.toNanos();
    cluster.missed(URL, "silent", 1, limit - 1);
    assertThat(cluster.isReady(D1)).isTrue();
    cluster.missed(URL, "silent", 2, limit);
    assertThat(cluster.isReady(D1)).isFalse();
  }

  @Test
  void aRefusedConnectionTakesANodeDownUntilItAnswersAgain() {
    cluster.refused(URL, 1);
    assertThat(cluster.ready(Role.DECODE)).isEmpty();
    cluster.heard(URL, status("d1", MODEL, LIMIT), 2);
    assertThat(cluster.isReady(D1)).isTrue();
  }

  @Test
  void aNewIdAtAnAddressIsANewNode() {
    cluster.heard(URL, status("d1-again", MODEL, LIMIT), 1);
    assertThat(cluster.isReady(D1)).isFalse();
    assertThat(cluster.isReady(new Peer("d1-again", URL))).isTrue();
  }

  @Test
  void theOutcomeOfAnOvertakenRequestIsDropped() {
    cluster.heard(URL, status("d1-again", MODEL, LIMIT), 5);
    cluster.heard(URL, status("d1", MODEL, LIMIT), 3);
    cluster.refused(URL, 4);
    assertThat(cluster.isReady(new Peer("d1-again", URL))).isTrue();
  }

  @Test
  void aNodeThatDoesNotMatchTheRouterIsNotUsedAndTheFieldIsNamed() {
    cluster.heard(URL, status("d1", fingerprint("weights", "other", 64), LIMIT), 1);
    assertThat(cluster.member(URL).problem()).contains("tokenizer (other)");

    Fingerprint newer = new Fingerprint(Wire.VERSION + 1, "weights", "tokenizer", "r", "bf16", 64);
    cluster.heard(URL, status("d1", newer, LIMIT), 2);
    assertThat(cluster.member(URL).problem()).contains("protocol version");

    cluster.heard(URL, status("p2", MODEL, LIMIT), 3);
    assertThat(cluster.member(URL).problem()).contains("is a prefill node");
    assertThat(cluster.ready(Role.DECODE)).isEmpty();
  }

  @Test
  void aPairWhoseFingerprintsDifferIsListedWithTheField() {
    assertThat(cluster.refusedPairs()).isEmpty();
    cluster.heard(URL, status("d1", fingerprint("weights", "tokenizer", 16), LIMIT), 1);
    assertThat(cluster.refusedPairs())
        .containsExactly(new RefusedPair("p1", "d1", List.of("block size (64 against 16)")));
  }
}
