package dev.baton.device.gpu;

import dev.baton.device.DeviceException;
import dev.baton.device.Product;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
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

  private final Set<Product> failed = new HashSet<>();

  AlgorithmTable(Function<Product, A> preferred) {
    this.preferred = preferred;
  }

  A of(Product product) {
    return bySize(product).tailMap(product.rows(), true).firstEntry().getValue();
  }

  /** As {@link dev.baton.device.Multiplier#specialize}. */
  boolean specialize(Product product, Supplier<?> outcome) {
    if (failed.contains(product)) {
      return false;
    }
    NavigableMap<Integer, A> bySize = bySize(product);
    A general = bySize.lastEntry().getValue();
    A special = preferred.apply(product);
    bySize.put(product.rows(), general);
    if (special.equals(general)) {
      return true;
    }
    Object expected = outcome.get();
    bySize.put(product.rows(), special);
    if (gives(expected, outcome)) {
      return true;
    }
    bySize.remove(product.rows());
    failed.add(product);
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
