package dev.baton.router.api;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class HeldTokensTest {
  private final HeldTokens tokens = new HeldTokens(100);
  private final HeldTokens.Share stalled = tokens.open();
  private final HeldTokens.Share reading = tokens.open();

  @Test
  void whoeverHoldsMostIsEvictedAndNotWhoeverCameLast() {
    stalled.add(99);
    reading.add(1);
    assertThat(stalled.evicted()).isNotDone();

    reading.add(1);

    assertThat(stalled.evicted()).isCompleted();
    assertThat(reading.evicted()).isNotDone();
  }

  @Test
  void tokensThatWereSentOrWhoseRequestEndedCountNoMore() {
    stalled.add(60);
    stalled.close();
    stalled.add(60);
    reading.add(100);
    reading.add(-100);
    reading.add(100);
    assertThat(reading.evicted()).isNotDone();

    reading.add(1);

    assertThat(reading.evicted()).isCompleted();
  }
}
