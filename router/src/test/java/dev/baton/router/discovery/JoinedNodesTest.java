package dev.baton.router.discovery;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.protocol.Peer;
import dev.baton.protocol.Role;
import dev.baton.router.FakeNode;
import dev.baton.routing.cluster.Cluster;
import dev.baton.routing.cluster.Membership;
import java.net.URI;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.springframework.cloud.client.ServiceInstance;

class JoinedNodesTest {
  private static final Peer NODE = peer(1);

  private long nanos;
  private final JoinedNodes joined = new JoinedNodes(() -> nanos);
  private final Membership membership = new Membership("tokenizer");
  private final Cluster cluster = new Cluster(membership);

  @Test
  void aNodeThatAnswersStaysWithNoRenewalAndOneThatHasDiedGoesAtTheLimit() {
    joined.add(NODE, "big", cluster);
    membership.list(List.of(), List.of(), listed());
    try (FakeNode node = new FakeNode(NODE.id(), Role.DECODE, "tokenizer")) {
      membership.heard(NODE.url(), node.status(), nanos);
    }
    nanos += 10 * JoinedNodes.DOWN_LIMIT.toNanos();
    assertThat(listed()).containsExactly(NODE.url());

    membership.unfit(NODE.url(), "it refuses connections", nanos);
    nanos += JoinedNodes.DOWN_LIMIT.toNanos() - 1;
    assertThat(listed()).containsExactly(NODE.url());
    nanos++;
    assertThat(listed()).isEmpty();
  }

  @Test
  void whenItIsFullOnlyAKnownAddressIsTaken() {
    for (int port = 1; port <= JoinedNodes.MAX_NODES; port++) {
      assertThat(joined.add(peer(port), "big", cluster)).isTrue();
    }
    assertThat(joined.add(peer(JoinedNodes.MAX_NODES + 1), "big", cluster)).isFalse();

    assertThat(joined.add(new Peer("again", NODE.url()), "other", cluster)).isTrue();
    assertThat(listed()).hasSize(JoinedNodes.MAX_NODES - 1).doesNotContain(NODE.url());
  }

  private List<URI> listed() {
    return joined.getInstances("baton-big-node.joined").stream()
        .map(ServiceInstance::getUri)
        .toList();
  }

  private static Peer peer(int port) {
    return new Peer("n" + port, URI.create("http://127.0.0.1:" + port));
  }
}
