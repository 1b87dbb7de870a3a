package dev.baton.router.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import java.util.List;
import org.junit.jupiter.api.Test;

class RunningTotalTest {
  private static final URI ONE = URI.create("http://one");
  private static final URI OTHER = URI.create("http://other");

  @Test
  void itKeepsWhatANodeCountedBeforeItRestartedOrLeft() {
    RunningTotal tokens = new RunningTotal();
    tokens.saw(ONE, "first", 10);
    tokens.saw(OTHER, "only", 100);
    tokens.saw(ONE, "first", 12);

    tokens.saw(ONE, "second", 30);
    tokens.forgetAllBut(List.of(ONE));
    tokens.saw(ONE, "second", 31);

    assertThat(tokens.total()).isEqualTo(12 + 100 + 31);
  }
}
