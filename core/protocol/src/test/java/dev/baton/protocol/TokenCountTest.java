package dev.baton.protocol;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TokenCountTest {
  @ParameterizedTest
  @CsvSource({
    "4096, 4096",
    "8k, 8000",
    "8K, 8192",
    "25.6k, 25600",
    "1m, 1000000",
    "' 1M ', 1048576"
  })
  void aSmallSuffixIsDecimalAndACapitalOneBinary(String text, int tokens) {
    assertThat(TokenCount.parse("--n", text)).hasValue(tokens);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "auto", "-1"})
  void someValuesLeaveItOpen(String text) {
    assertThat(TokenCount.parse("--n", text)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"0", "-2", "1.5", "8,192", "8kb", "4096M"})
  void anythingElseIsQuoted(String text) {
    assertThatThrownBy(() -> TokenCount.parse("--n", text)).hasMessageContainingAll("--n", text);
  }
}
