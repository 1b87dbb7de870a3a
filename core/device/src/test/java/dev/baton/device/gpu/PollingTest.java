package dev.baton.device.gpu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

class PollingTest {
  @Test
  void aNappingThreadLeavesItsCoreAndStillSeesTheWorkEnd() throws Exception {
    AtomicBoolean done = new AtomicBoolean();
    FutureTask<Boolean> wait = new FutureTask<>(() -> Polling.nap(done::get, Duration.ofHours(1)));
    Thread waiter = Thread.ofPlatform().daemon().start(wait);

    await().until(() -> waiter.getState() == Thread.State.TIMED_WAITING);
    done.set(true);

    assertThat(wait.get()).isTrue();
  }

  @Test
  void workThatNeverEndsIsGivenUpAndWorkThatHasEndedNeedsNoTime() {
    assertThat(Polling.nap(() -> false, Duration.ofMillis(2))).isFalse();
    assertThat(Polling.spin(() -> false, Duration.ofMillis(2))).isFalse();
    assertThat(Polling.nap(() -> true, Duration.ZERO)).isTrue();
  }
}
