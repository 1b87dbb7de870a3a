package dev.baton.routing;

import static dev.baton.routing.placement.Disaggregation.NEVER;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.protocol.ModelIdentity;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Every node here has the router's tokenizer. */
class ModelsTest {
  private final Rig rig = new Rig(NEVER, "d1", "d2");

  @Test
  void anotherShapeIsRefusedAndBothModelsAreNamed() {
    rig.change("d2", node -> node.identity = ModelIdentity.of(Path.of("/models/big"), "big"));

    assertThat(rig.member("d2").problem())
        .contains("serves /models/big", "its pool org/small@aaaaaaa", "big against small");
    assertThat(routes()).containsOnly("d1");
  }

  @Test
  void dummyWeightsAreRefusedByARouterThatDidNotAskForThem() {
    ModelIdentity own = rig.routing.cluster().model().orElseThrow();
    rig.change("d2", node -> node.identity = own.withDummyWeights(true));

    assertThat(rig.member("d2").problem()).contains("it has dummy weights", "--load-format");
    assertThat(routes()).containsOnly("d1");
  }

  @Test
  void aFineTuneOfTheSameShapeIsRefusedByItsHubId() {
    rig.change("d2", node -> node.identity = FakeNode.cached("org/small-chat", "bbbbbbb", "small"));

    assertThat(rig.member("d2").problem()).contains("org/small-chat@bbbbbbb", "org/small@aaaaaaa");
    assertThat(routes()).containsOnly("d1");
  }

  @Test
  void theSameWeightsUnderOtherNamesAreOneRevision() {
    rig.change("d1", node -> node.identity = FakeNode.cached("Org/Small", "ccccccc", "small"));
    rig.change("d2", node -> node.identity = ModelIdentity.of(Path.of("/mnt/model"), "small"));

    assertThat(routes()).containsOnly("d1", "d2");
    assertThat(rig.routing.cluster().revisions()).hasSize(1);
  }

  @Test
  void onlyTheHubTellsThatANodeHasAnotherCommitThanTheRouter() {
    ModelIdentity own = rig.routing.cluster().model().orElseThrow();

    assertThat(FakeNode.cached("org/small", "bbbbbbb", "small").isOtherCommitThan(own)).isTrue();
    assertThat(FakeNode.cached("Org/Small", "aaaaaaa1", "small").isOtherCommitThan(own)).isFalse();
    assertThat(ModelIdentity.of(Path.of("/mnt/model"), "small").isOtherCommitThan(own)).isFalse();
  }

  @Test
  void anotherRevisionIsARolloutAndNeverContinuesAnAnswer() {
    Call begun = rig.submit(10).tokens(2);
    rig.change(
        "d2",
        node -> {
          node.identity = FakeNode.cached("org/small", "bbbbbbb", "small");
          node.fingerprint = FakeNode.fingerprint("newer", "tokenizer", FakeNode.BLOCK);
        });
    assertThat(rig.routing.cluster().revisions())
        .extracting(revision -> revision.model().name())
        .containsExactly("org/small@aaaaaaa", "org/small@bbbbbbb");

    rig.kill("d1");
    begun.heedLoss();
    assertThat(routes()).containsOnly("d2");
    rig.pass(RoutingSettings.of(NEVER).outageWait());
    assertThat(begun.refusal().message()).contains("the revision of the model that began");
    assertThat(rig.routing.cluster().revisions()).hasSize(1);
  }

  private List<String> routes() {
    return Stream.generate(() -> rig.submit(10).served()).limit(4).toList();
  }
}
