package dev.baton.device.gpu;

import dev.baton.device.DeviceException;
import dev.baton.device.Product;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Which of a library's algorithms makes each product. That for {@link #MANY_ROWS} serves every
 * size, except where another has been seen to give the same bits.
 *
 * @param <A> an algorithm, which is equal to the same one for another size
 */
final class AlgorithmTable<A> {
  private static final int MANY_ROWS = 4096;

  private final Function<Product, A> preferred;

  /** By the product's shape for {@link #MANY_ROWS}, and then by the most rows that it takes. */
  private final Map<Product, NavigableMap<Integer, A>> algorithms = new HashMap<>();

  AlgorithmTable(Function<Product, A> preferred) {
    this.preferred = preferred;
  }

  A of(Product product) {
    return bySize(product).tailMap(product.rows(), true).firstEntry().getValue();
  }

  /** As {@link dev.baton.device.Multiplier#specialize}. */
  boolean specialize(Product product, Supplier<?> outcome) {
    NavigableMap<Integer, A> bySize = bySize(product);
    int rows = product.rows();
    A general = bySize.lastEntry().getValue();
    // A size that was chosen for before can only lose its algorithm.
    List<A> candidates =
        bySize.containsKey(rows)
            ? List.of(of(product))
            : List.of(preferred.apply(product), of(product));
    bySize.put(rows, general);
    if (general.equals(candidates.getFirst())) {
      return true;
    }
    Object expected = outcome.get();
    for (A candidate : candidates) {
      bySize.put(rows, candidate);
      if (gives(expected, outcome)) {
        return candidate.equals(candidates.getFirst());
      }
    }
    bySize.put(rows, general);
    return false;
  }

  /** A library may refuse an algorithm that it chose for a similar product. */
  private static boolean gives(Object expected, Supplier<?> outcome) {
    try {
      return expected.equals(outcome.get());
    } catch (DeviceException refused) {
      return false;
    }
  }

  private NavigableMap<Integer, A> bySize(Product product) {
    return algorithms.computeIfAbsent(
        product.withRows(MANY_ROWS),
        many -> new TreeMap<>(Map.of(Integer.MAX_VALUE, preferred.apply(many))));
  }
}
