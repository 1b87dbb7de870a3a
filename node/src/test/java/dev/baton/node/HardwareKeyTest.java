package dev.baton.node;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HardwareKeyTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          0          | 1 | true
          0-1        | 1 | false
          0-1        | 2 | true
          0-3,8,9-11 | 4 | false
          0-3,8,9-11 | 5 | true
          """)
  void twoNodesTakeTurnsIfEachWantsOverHalfOfTheCores(String cores, int threads, boolean crowded) {
    assertThat(HardwareKey.isCrowdedByTwo(cores, threads)).isEqualTo(crowded);
  }
}
