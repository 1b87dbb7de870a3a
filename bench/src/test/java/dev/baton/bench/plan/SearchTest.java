package dev.baton.bench.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.routing.placement.Disaggregation;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SearchTest {
  @Test
  void findsAsSmallASplitAsTryingAllWould() {
    SplittableRandom random = new SplittableRandom(1);
    for (int trial = 0; trial < 300; trial++) {
      int maxNodes = random.nextInt(1, 40);
      int prefills = random.nextInt(1, 20);
      int decodes = random.nextInt(1, 20);
      int together = random.nextInt(40);
      Predicate<Layout> passes =
          one -> one.prefill() >= prefills && one.decode() >= decodes && one.nodes() >= together;
      int fewest = Math.max(prefills + decodes, together);
      List<Layout> expected =
          IntStream.range(1, fewest)
              .mapToObj(prefill -> new Layout(prefill, fewest - prefill, Disaggregation.AUTO, 128))
              .filter(passes.and(_ -> fewest <= maxNodes))
              .toList();

      List<Layout> found = new Search(maxNodes, passes).splits(Disaggregation.AUTO, 128);

      assertThat(found.isEmpty()).isEqualTo(expected.isEmpty());
      assertThat(expected).containsAll(found.isEmpty() ? expected : found);
    }
  }

  @Test
  void findsTheFewestReplicas() {
    for (int needed = 1; needed <= 21; needed++) {
      int fewest = needed;

      assertThat(new Search(20, one -> one.decode() >= fewest).replicas(32))
          .isEqualTo(Optional.of(Layout.replicas(fewest, 32)).filter(_ -> fewest <= 20));
    }
  }

  @Test
  void triesFewLayoutsOfALargeCluster() {
    Set<Layout> tried = new HashSet<>();
    Predicate<Layout> passes =
        one -> {
          tried.add(one);
          return one.prefill() >= 70 && one.decode() >= 41;
        };

    assertThat(new Search(256, passes).splits(Disaggregation.ALWAYS, 128))
        .containsExactly(new Layout(70, 41, Disaggregation.ALWAYS, 128));
    assertThat(tried).hasSizeLessThan(40);
  }
}
