package dev.baton.cli.soak;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SoakCommandTest {
  @ParameterizedTest
  @CsvSource({"40s, 40", "10m, 600", "1h30m, 5400"})
  void aDurationHasUnits(String text, long seconds) {
    assertThat(new SoakCommand.Time().convert(text)).hasSeconds(seconds);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "10", "-5m", "ten minutes"})
  void anyOtherDurationIsRefusedWithExamples(String text) {
    assertThatThrownBy(() -> new SoakCommand.Time().convert(text))
        .hasMessageContaining("such as 40s");
  }
}
