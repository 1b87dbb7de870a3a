package dev.baton.bench.plan;

import dev.baton.routing.placement.Disaggregation;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.BiPredicate;
import java.util.function.IntPredicate;
import java.util.function.Predicate;

/**
 * Finds the smallest layouts of a kind that pass a test, on the assumption that a further node
 * never hurts. It tries small ones first, so its work grows with the answer and not with the bound.
 * It may test one layout several times.
 */
record Search(int maxNodes, Predicate<Layout> passes) {
  /** The fewest replicas that pass, if any number does. */
  Optional<Layout> replicas(int cap) {
    IntPredicate enough = count -> passes.test(Layout.replicas(count, cap));
    return ample(maxNodes, enough).stream()
        .mapToObj(ample -> Layout.replicas(least(ample / 2 + 1, ample, enough), cap))
        .findFirst();
  }

  /** Ways to divide the fewest nodes that pass. Empty if none does. */
  List<Layout> splits(Disaggregation mode, int cap) {
    BiPredicate<Integer, Integer> enough =
        (prefill, decode) -> passes.test(new Layout(prefill, decode, mode, cap));
    OptionalInt found =
        maxNodes < 2 ? OptionalInt.empty() : ample(maxNodes - 1, each -> enough.test(each, each));
    if (found.isEmpty()) {
      return List.of();
    }
    int ample = found.getAsInt();
    int fewestPrefills = least(1, ample, prefill -> enough.test(prefill, ample));
    int fewestDecodes = least(1, ample, decode -> enough.test(ample, decode));

    // The roles stand in for each other in part, so both minimums at once may be too few.
    List<Layout> best = new ArrayList<>();
    int nodes = Math.min(maxNodes, fewestPrefills + ample);
    for (int prefill = fewestPrefills; prefill + fewestDecodes <= nodes; prefill++) {
      int prefills = prefill;
      if (enough.test(prefills, nodes - prefills)) {
        int decodes =
            least(fewestDecodes, nodes - prefills, decode -> enough.test(prefills, decode));
        if (prefills + decodes < nodes) {
          nodes = prefills + decodes;
          best.clear();
        }
        best.add(new Layout(prefills, decodes, mode, cap));
      }
    }
    return best;
  }

  /** The first of 1, 2, 4 and so on up to {@code most} that is enough. */
  private static OptionalInt ample(int most, IntPredicate enough) {
    for (int count = 1; ; count = Math.min(most, 2 * count)) {
      if (enough.test(count)) {
        return OptionalInt.of(count);
      }
      if (count == most) {
        return OptionalInt.empty();
      }
    }
  }

  /** The least count from {@code low} that is enough, given that {@code high} is. */
  private static int least(int low, int high, IntPredicate enough) {
    if (low >= high) {
      return high;
    }
    int middle = (low + high) / 2;
    return enough.test(middle) ? least(low, middle, enough) : least(middle + 1, high, enough);
  }
}
