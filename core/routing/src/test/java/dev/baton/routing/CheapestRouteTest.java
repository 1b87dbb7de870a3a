package dev.baton.routing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.protocol.BlockHash;
import dev.baton.protocol.CacheEvent;
import dev.baton.routing.placement.Disaggregation;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

/** The search skips most look-ups, so it is held against one that makes them all. */
class CheapestRouteTest {
  private static final int BLOCKS = 40;

  @Test
  void theLongestUnbrokenPrefixWinsWhateverHolesTheCachesHave() {
    int[] prompt = Rig.prompt(1, BLOCKS * FakeNode.BLOCK + 1);
    List<BlockHash> chain = BlockHash.chain(prompt, FakeNode.BLOCK);
    String[] names = {"d1", "d2", "d3", "d4", "d5", "d6"};
    Rig rig = new Rig(Disaggregation.NEVER, names);
    for (int seed = 0; seed < 300; seed++) {
      SplittableRandom random = new SplittableRandom(seed);
      Map<String, Long> prefixes = new HashMap<>();
      for (String name : names) {
        List<BlockHash> kept =
            chain.stream()
                .limit(random.nextInt(BLOCKS + 1))
                .filter(_ -> random.nextInt(20) > 0)
                .toList();
        rig.routing.cached(rig.node(name).url, new CacheEvent(name, 0, kept, List.of(), true));
        prefixes.put(name, chain.stream().takeWhile(kept::contains).count());
      }
      assertThat(prefixes.get(rig.submit(prompt).served()))
          .as("seed %d", seed)
          .isEqualTo(Collections.max(prefixes.values()));
    }
  }
}
