package dev.baton.router;

import static dev.baton.router.Scripts.says;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.util.Arrays;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** With nothing cached the decode nodes take turns, so a run on one of them shows the index. */
class CacheEventsTest {
  @RegisterExtension static final Rig rig = Rig.SHARED;

  private final FakeNode d1 = rig.decodes.getFirst();
  private final FakeNode d2 = rig.decodes.getLast();

  @BeforeEach
  void answer() {
    rig.script(says(rig.spell("ok")));
  }

  @Test
  void aPromptGoesWhereItsBlocksAreUntilTheyAreEvicted() {
    d2.cache.store(prompt(5));
    awaitServedBy(prompt(5), "d2");

    d2.cache.clear();
    awaitServedBy(prompt(5), "d1", "d2");
  }

  @Test
  void aGapOrAnEndedStreamIsMadeGoodFromASnapshot() {
    d1.cache.store(prompt(5));
    awaitServedBy(prompt(5), "d1");

    d1.cache.storeAcrossAGap(prompt(6));
    awaitServedBy(prompt(6), "d1");

    d1.cache.storeAndCutReaders(prompt(7));
    awaitServedBy(prompt(7), "d1");
  }

  @Test
  void aNewBootIsFollowedEvenIfTheOldOnesStreamStaysOpen() {
    d1.cache.store(prompt(5));
    awaitServedBy(prompt(5), "d1");

    d1.id = "d1-again";

    awaitServedBy(prompt(5), "d1-again");
  }

  private static int[] prompt(int token) {
    return IntStream.generate(() -> token).limit(20 * FakeNode.BLOCK_SIZE).toArray();
  }

  private static void awaitServedBy(int[] prompt, String... ids) {
    String body = "{'prompt':" + Arrays.toString(prompt) + "}";
    await()
        .untilAsserted(() ->
            assertThat(
                    Stream.generate(
                            () -> rig.post("/v1/completions", body).header("x-baton-decode"))
                        .limit(4))
                .containsOnly(ids));
  }
}
