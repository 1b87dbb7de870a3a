package dev.baton.it;

import static dev.baton.it.MixedRequests.assertSameBits;
import static dev.baton.it.SameBitsCluster.BLOCK;
import static dev.baton.it.SameBitsCluster.SEQUENCES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.baton.device.DeviceKind;
import dev.baton.device.Devices;
import dev.baton.protocol.NodeStatus;
import dev.baton.protocol.Wire;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.node.ObjectNode;

/**
 * However a request is computed, it gets the tokens and log-probabilities that it gets alone. With
 * {@code -Dbaton.bits.cpu=true} this runs on the CPU, at the tiny model's own widths.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
abstract class SameBitsContract {
  private static final boolean ON_CPU = Boolean.getBoolean("baton.bits.cpu");
  private static final int LAST = Integer.MAX_VALUE;

  private final MixedRequests requests = MixedRequests.of(SEQUENCES, ON_CPU ? 1200 : 9000);
  private final Path tinyModel;
  private final Map<String, Object> realWidths;
  @AutoClose private SameBitsCluster rig;
  private List<Completion> alone;

  /** Real widths make the nodes take the kernels and the library's algorithms of a real model. */
  SameBitsContract(String tinyModel, Map<String, Object> realWidths) {
    this.tinyModel = Installation.ROOT.resolve("testdata/models").resolve(tinyModel);
    this.realWidths = realWidths;
  }

  @BeforeAll
  void start(@TempDir Path model) throws IOException {
    DeviceKind device = ON_CPU ? DeviceKind.CPU : Devices.best();
    assumeTrue(ON_CPU || device != DeviceKind.CPU, "needs a GPU");
    ObjectNode config = Wire.JSON.readTree(tinyModel.resolve("config.json")).asObject();
    // With tied dummy weights every token would be sure to repeat itself.
    config.put("tie_word_embeddings", false).put("max_position_embeddings", 16_384);
    (ON_CPU ? Map.of("vocab_size", 1000) : realWidths).forEach(config::putPOJO);
    Wire.JSON.writeValue(model.resolve("config.json"), config);
    Files.copy(tinyModel.resolve("tokenizer.json"), model.resolve("tokenizer.json"));
    rig = new SameBitsCluster(device, model);
    rig.awaitReady();
    assertThat(rig.nodes()).map(NodeProcess::status).noneMatch(NodeStatus::kernelFallback);
    alone = requests.uncached().oneByOne(on(rig.whole));
    assertThat(alone).allMatch(it -> it.tokens().size() >= MixedRequests.SHORTEST_ANSWER);
  }

  @Test
  void together() {
    assertSameBits(requests.uncached().together(on(rig.whole)).join(), alone);
  }

  @Test
  void inSmallChunks() {
    assertSameBits(requests.uncached().together(on(rig.chunking)).join(), alone);
  }

  @Test
  void cached() {
    MixedRequests twice = requests.uncached();
    twice.with("max_tokens", 1).together(on(rig.whole)).join();

    List<Completion> answers = twice.together(rig.local).join();

    int longest = answers.getFirst().body().requiredAt("/usage/prompt_tokens").asInt();
    assertThat(answers.getFirst().cachedTokens()).isGreaterThanOrEqualTo(longest - BLOCK);
    assertSameBits(answers, alone);
  }

  @Test
  void speculating() {
    assertSameBits(requests.uncached().together(on(rig.speculating)).join(), alone);
    assertSameBits(requests.first(12).uncached().oneByOne(rig.local), alone.subList(0, 12));
    assertThat(rig.speculating.status().drafts().accepted()).isPositive();
  }

  @Test
  void handedOff() {
    long computed = rig.whole.status().promptTokensComputed();

    List<Completion> answers =
        requests.uncached().together(rig.through(rig.disaggregated, rig.whole)).join();

    assertThat(rig.whole.status().promptTokensComputed()).isEqualTo(computed);
    assertSameBits(answers, alone);
  }

  @Test
  @Order(LAST - 1)
  void afterTheirDecodeNodeIsKilled() throws IOException {
    Cluster router = rig.through(rig.disaggregated, rig.chunking);
    Tap.Hold hold = rig.chunkingTap.holdAfter(MixedRequests.SHORTEST_ANSWER / 2, "token");
    CompletableFuture<List<Completion>> answers = requests.uncached().together(router);
    hold.awaitStreams(SEQUENCES);
    router.command(rig.whole, "uncordon");

    rig.chunking.kill();
    rig.chunkingTap.close();

    assertSameBits(answers.join(), alone);
  }

  /** The answers are so long that they outlast the start of the drain. */
  @Test
  @Order(LAST)
  void movedByADrain() {
    MixedRequests few = requests.first(4).with("max_tokens", 2000);
    List<Completion> unmoved = few.uncached().together(on(rig.whole)).join();
    NodeStatus heir = rig.whole.status();
    long generated = rig.speculating.status().tokensGenerated();
    CompletableFuture<List<Completion>> answers = few.uncached().together(on(rig.speculating));
    await()
        .pollInterval(Duration.ofMillis(10))
        .atMost(Cluster.PATIENCE)
        .until(
            rig.speculating::status, it -> it.running() == 4 && it.tokensGenerated() > generated);
    rig.local.command(rig.whole, "uncordon");

    rig.local.command(rig.speculating, "drain");

    assertSameBits(answers.join(), unmoved);
    assertThat(rig.whole.status().tokensGenerated()).isGreaterThan(heir.tokensGenerated());
    assertThat(rig.whole.status().promptTokensComputed()).isEqualTo(heir.promptTokensComputed());
  }

  private Cluster on(NodeProcess node) {
    return rig.through(rig.local, node);
  }
}
