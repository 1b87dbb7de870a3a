package dev.baton.router;

import static dev.baton.router.Scripts.says;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.baton.protocol.ClusterToken;
import dev.baton.protocol.ModelIdentity;
import dev.baton.protocol.NodeState;
import dev.baton.protocol.Role;
import dev.baton.protocol.trust.Encryption;
import dev.baton.protocol.trust.Join;
import dev.baton.protocol.trust.Trust;
import java.net.http.HttpRequest;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class JoinTest {
  @RegisterExtension static final Rig rig = Rig.SHARED;

  private final FakeNode node = new FakeNode("d3", Role.DECODE, rig.folder.tokenizerDigest());

  @BeforeEach
  void loadTheRoutersModel() {
    node.identity = ModelIdentity.of(Rig.MODEL, rig.folder.config().shape());
  }

  @AfterEach
  void leave() {
    assertThat(send(Join.LEAVE, node).status()).isEqualTo(200);
    node.close();
    await().until(() -> urls().size() == 3);
  }

  @Test
  void aNodeJoinsWithNoApiKeyAndServesUntilItLeaves() {
    node.script = says(rig.spell("abc"));
    rig.decodes.forEach(listed -> rig.command(listed, "cordon"));

    assertThat(send(Join.JOIN, node).json().get("pool").stringValue()).isEqualTo("default");

    awaitReady("d3");
    assertThat(rig.complete("").header("x-baton-decode")).isEqualTo("d3");
  }

  @Test
  void aProofServesOnlyItsOwnTokenRouteBootAndAddress() {
    Join join = new Join(Join.JOIN, node.id, node.url());
    String recorded = join.proof(FakeNode.TRUST);
    String strangers = join.proof(Trust.of(ClusterToken.newSecret(), Encryption.ON));

    assertThat(
            List.of(
                send(join, strangers),
                send(join, "none"),
                send(new Join(Join.LEAVE, node.id, node.url()), recorded),
                send(new Join(Join.JOIN, "d4", node.url()), recorded),
                send(new Join(Join.JOIN, node.id, rig.prefill.url()), recorded)))
        .allSatisfy(reply -> assertThat(reply.error(401, null)).contains(ClusterToken.VARIABLE));
    assertThat(urls()).hasSize(3);
  }

  @Test
  void aRestartTakesItsAddressOverAndTheOldBootsMessagesChangeNothing() {
    send(Join.JOIN, node);
    awaitReady("d3");
    node.id = "d3-again";
    assertThat(send(Join.JOIN, node).status()).isEqualTo(200);

    assertThat(send(new Join(Join.JOIN, "d3", node.url())).error(409, null))
        .contains("another node answers");
    send(new Join(Join.LEAVE, "d3", node.url()));

    awaitReady("d3-again");
    node.frozen = true; // so only a node that is still listed is told its pool
    assertThat(send(Join.JOIN, node).status()).isEqualTo(200);
    node.frozen = false;
  }

  @Test
  void aNodeThatCannotBeUsedIsToldWhy() {
    node.identity = ModelIdentity.of(Path.of("/models/big"), "wider");
    assertThat(send(Join.JOIN, node).error(409, null)).contains("/models/big", "models/qwen3");

    node.trust = Trust.of(FakeNode.TOKEN, Encryption.OFF);
    assertThat(send(Join.JOIN, node).error(502, null)).contains(node.url(), "--encryption");

    node.close();
    assertThat(send(Join.JOIN, node).error(502, null)).contains("refuses connections", "--host");
    assertThat(urls()).hasSize(3);
  }

  @Test
  void aNodeThatDrainsIsForgottenEvenIfItsLastWordIsLost() {
    send(Join.JOIN, node);
    awaitReady("d3");
    node.state = NodeState.DRAINING;
    assertThat(rig.node("d3").get("state").stringValue()).isEqualTo("draining");

    node.close();

    await().until(() -> rig.node("d3").isMissingNode());
  }

  @Test
  void aNodeThatIsListedAndJoinsAtTheSameAddressOrAnotherCountsOnce() {
    FakeNode listed = rig.decodes.getFirst();
    assertThat(send(Join.JOIN, listed).status()).isEqualTo(200);
    node.id = listed.id;
    assertThat(send(Join.JOIN, node).status()).isEqualTo(200);

    try (FakeNode last = new FakeNode("d4", Role.DECODE, rig.folder.tokenizerDigest())) {
      last.identity = node.identity;
      send(Join.JOIN, last);
      await().until(() -> urls().contains(last.url()) && !urls().contains(node.url()));
      send(Join.LEAVE, last);
    }
    send(Join.LEAVE, listed);
    assertThat(rig.node(listed.id).get("url").stringValue()).isEqualTo(listed.url());
    assertThat(rig.node(listed.id).get("state").stringValue()).isEqualTo("ready");
  }

  private static void awaitReady(String id) {
    await().until(() -> rig.node(id).path("state").asString("").equals("ready"));
  }

  private static List<String> urls() {
    return rig.get("/admin/cluster")
        .json()
        .get("nodes")
        .valueStream()
        .filter(each -> each.get("pool").stringValue().equals("default"))
        .map(each -> each.get("url").stringValue())
        .toList();
  }

  private static Reply send(String route, FakeNode node) {
    return send(new Join(route, node.id, node.url()));
  }

  private static Reply send(Join join) {
    return send(join, join.proof(FakeNode.TRUST));
  }

  private static Reply send(Join join, String proof) {
    return rig.send(
            rig.keyless(join.pathAndQuery())
                .header(Join.HEADER, proof)
                .POST(HttpRequest.BodyPublishers.noBody()))
        .join();
  }
}
