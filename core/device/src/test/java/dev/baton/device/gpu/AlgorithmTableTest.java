package dev.baton.device.gpu;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.device.DeviceException;
import dev.baton.device.Precision;
import dev.baton.device.Product;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The library here prefers another algorithm for each size, named by its rows. */
class AlgorithmTableTest {
  private static final int GENERAL = 4096;

  private final AlgorithmTable<Integer> table = new AlgorithmTable<>(Product::rows);

  @Test
  void aProductTakesTheLeastCheckedSizeThatHoldsItAndOtherwiseTheGeneralOne() {
    assertThat(table.of(product(1))).isEqualTo(GENERAL);

    assertThat(specialize(8, Set.of())).isTrue();
    assertThat(specialize(16, Set.of())).isTrue();

    assertThat(IntStream.of(1, 8, 9, 16, 17, 9999).map(rows -> table.of(product(rows))))
        .containsExactly(8, 8, 16, 16, GENERAL, GENERAL);
  }

  @Test
  void anAlgorithmWithOtherBitsGivesWayToThatOfTheNextSize() {
    assertThat(specialize(24, Set.of())).isTrue();
    assertThat(specialize(16, Set.of(16))).isFalse();
    assertThat(specialize(8, Set.of(8, 24))).isFalse();

    assertThat(table.of(product(16))).isEqualTo(24);
    assertThat(table.of(product(8))).as("where that differs too").isEqualTo(GENERAL);
  }

  @Test
  void soDoesOneThatTheLibraryRefusesToRun() {
    Supplier<Integer> outcome =
        () -> {
          if (table.of(product(8)) != GENERAL) {
            throw new DeviceException("not supported");
          }
          return 0;
        };

    assertThat(table.specialize(product(8), outcome)).isFalse();
    assertThat(table.of(product(8))).isEqualTo(GENERAL);
  }

  /** A product that is added to its output shares its algorithm with one that is not. */
  @Test
  void oneFailureAmongSeveralTrialsOfASizeDecides() {
    specialize(8, Set.of());
    specialize(8, Set.of(8));
    specialize(8, Set.of());

    assertThat(table.of(product(8))).isEqualTo(GENERAL);
  }

  private boolean specialize(int rows, Set<Integer> withOtherBits) {
    return table.specialize(product(rows), () -> withOtherBits.contains(table.of(product(rows))));
  }

  private static Product product(int rows) {
    return new Product(rows, 64, 64, Precision.BF16, Precision.F32);
  }
}
