package dev.baton.router;

import static dev.baton.router.Scripts.breaksAfter;
import static dev.baton.router.Scripts.failure;
import static dev.baton.router.Scripts.resumes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import dev.baton.protocol.Failure;
import dev.baton.protocol.Fingerprint;
import dev.baton.protocol.ModelIdentity;
import dev.baton.protocol.NodeState;
import dev.baton.protocol.Wire;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;

class RolloutTest {
  @RegisterExtension static final Rig rig = Rig.SHARED;

  private final String shape = rig.folder.config().shape();

  @Test
  void aNodeOfAnotherModelIsDownAndBothModelsAreNamed() {
    rig.decodes.getLast().identity = ModelIdentity.of(Path.of("/models/big"), "wider");

    JsonNode node = rig.get("/admin/cluster").json().at("/nodes/2");

    assertThat(node.get("state").asString()).isEqualTo("down");
    assertThat(node.get("problem").asString()).contains("/models/big", "models/qwen3", shape);
  }

  @Test
  void aSecondRevisionShowsInTheLogTheClusterViewAndAMetric() {
    Logger logger = (Logger) LoggerFactory.getLogger("dev.baton.router.nodes");
    ListAppender<ILoggingEvent> log = new ListAppender<>();
    log.list = new CopyOnWriteArrayList<>();
    log.start();
    logger.addAppender(log);
    rig.decodes.getFirst().identity = ModelIdentity.of(Path.of("/models/old"), shape);
    rig.get("/admin/cluster");
    FakeNode newer = rig.decodes.getLast();
    newer.identity = ModelIdentity.of(Path.of("/models/new"), shape);
    newer.fingerprint =
        new Fingerprint(Wire.VERSION, "newer", rig.folder.tokenizerDigest(), "rope", "bf16", 64);
    newer.id = "d2-newer";

    JsonNode revisions = rig.get("/admin/cluster").json().at("/pools/0/revisions");

    assertThat(revisions.findValuesAsString("model")).containsExactly("/models/old", "/models/new");
    assertThat(rig.metric("baton_model_revisions")).isEqualTo(2);
    String weights = "model_id=\"new\",digest=\"%s\"".formatted(newer.fingerprint.digest());
    assertThat(rig.metric("baton_model_nodes{" + weights + "}")).isEqualTo(1);
    assertThat(rig.metric("baton_node_info{node=\"d2-newer\"," + weights + "}")).isEqualTo(1);
    await().until(() -> log.list.toString().matches("(?s).*a rollout is under way.*/models/new.*"));
    logger.detachAppender(log);
  }

  @Test
  void aRevisionKeepsItsTimeWhileAnotherComesAndGoes() {
    FakeNode old = serve(rig.decodes.getFirst(), "aaaaaaa");
    JsonNode first = revisions().get(0);
    FakeNode newer = serve(rig.decodes.getLast(), "bbbbbbb");

    assertThat(revisions().get(0)).isEqualTo(first);
    assertThat(revisions().findValuesAsString("revision")).containsExactly("aaaaaaa", "bbbbbbb");
    assertThat(revisions().at("/1/nodes/0").asString()).isEqualTo(newer.id);
    assertThat(Stream.of("model", "revision", "digest").map(rig.node(old.id)::get))
        .extracting(JsonNode::asString)
        .containsExactly("org/tiny", "aaaaaaa", old.fingerprint.digest());
    old.state = NodeState.FAULTY;
    assertThat(revisions().findValuesAsString("revision")).containsExactly("bbbbbbb");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", ",'stream':true,'stream_options':{'include_usage':true}"})
  void anAnswerNamesTheWeightsThatMadeItAlsoAfterAFailover(String stream) {
    int[] answer = rig.spell("Hello");
    FakeNode old = serve(rig.decodes.getFirst(), "aaaaaaa");
    FakeNode newer = serve(rig.decodes.getLast(), "bbbbbbb");
    rig.prefill.fingerprint = old.fingerprint;
    reboot(rig.prefill, "-old");
    rig.script(breaksAfter(2, answer, failure(Failure.NODE)), resumes(answer));

    for (Reply reply : List.of(rig.chat(stream), rig.complete(stream))) {
      assertThat(reply.text()).isEqualTo("Hello");
      assertThat(fingerprints(reply)).containsOnly("org/tiny@aaaaaaa:" + old.fingerprint.digest());
    }
    assertThat(newer.orders).isEmpty();
    assertThat(rig.get("/admin/cluster").json().at("/refusedPairs/0/differences/0").asString())
        .contains("org/tiny@bbbbbbb");

    rig.prefill.fingerprint = newer.fingerprint;
    reboot(rig.prefill, "-new");
    assertThat(fingerprints(rig.chat(stream)))
        .containsOnly("org/tiny@bbbbbbb:" + newer.fingerprint.digest());
  }

  private FakeNode serve(FakeNode node, String commit) {
    node.identity = ModelIdentity.of(Path.of("/hub/models--org--tiny/snapshots", commit), shape);
    node.fingerprint =
        new Fingerprint(Wire.VERSION, commit, rig.folder.tokenizerDigest(), "rope", "bf16", 64);
    reboot(node, commit);
    return node;
  }

  private static void reboot(FakeNode node, String suffix) {
    String id = node.id + suffix;
    node.id = id;
    await().until(() -> rig.node(id).path("state").asString("").equals("ready"));
  }

  private static JsonNode revisions() {
    return rig.get("/admin/cluster").json().at("/pools/0/revisions");
  }

  private static List<String> fingerprints(Reply reply) {
    return reply.parts().stream().map(part -> part.get("system_fingerprint").asString()).toList();
  }
}
