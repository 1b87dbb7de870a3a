package dev.baton.router;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import dev.baton.protocol.Fingerprint;
import dev.baton.protocol.ModelIdentity;
import dev.baton.protocol.Wire;
import java.nio.file.Path;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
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
}
