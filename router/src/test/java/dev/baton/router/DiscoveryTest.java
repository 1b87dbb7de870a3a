package dev.baton.router;

import static dev.baton.router.Scripts.pausesAfter;
import static dev.baton.router.Scripts.says;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.baton.protocol.Role;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import reactor.core.publisher.Sinks;

class DiscoveryTest {
  @RegisterExtension static final Rig rig = Rig.SHARED;

  private final int[] answer = rig.spell("abc");

  @Test
  void aNodeJoinsAndIsLinkedWhileAnotherLeavesAfterItsLastStream() {
    Sinks.Empty<Void> rest = Sinks.empty();
    rig.script(pausesAfter(1, answer, rest.asMono()));
    CompletableFuture<Reply> reply = rig.begin("", 1);
    FakeNode leaving = rig.busyDecode();

    try (FakeNode joining = new FakeNode("d3", Role.DECODE, rig.folder.tokenizerDigest())) {
      joining.links = List.of();
      joining.script = says(answer);
      rig.registry.decodes = List.of(joining);

      await()
          .until(() ->
              !joining.links.isEmpty()
                  && rig.node("d3").isObject()
                  && rig.get("/health").status() == 200);
      assertThat(rig.complete("").header("x-baton-decode")).isEqualTo("d3");
      assertThat(rig.node(leaving.id).get("state").stringValue()).isEqualTo("cordoned");
      assertThat(rig.node(rig.otherThan(leaving).id).isMissingNode()).isTrue();

      rest.tryEmitEmpty().orThrow();
      assertThat(reply.join().text()).isEqualTo("abc");
      await().until(() -> rig.node(leaving.id).isMissingNode() && leaving.cache.isUnread());
    }
  }

  @Test
  void theKnownNodesServeOnWhileDiscoveryFails() {
    rig.script(says(answer));
    int failures = rig.registry.failures.get();

    rig.registry.failing = true;
    await().until(() -> rig.registry.failures.get() >= failures + 2);

    assertThat(rig.complete("").text()).isEqualTo("abc");
  }
}
