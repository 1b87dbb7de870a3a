package dev.baton.router.dispatch;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;
import reactor.netty.http.HttpResources;
import reactor.netty.resources.LoopResources;

/** What keeps the router from taking its own delay for a node's silence. */
class EventLoopsTest {
  @Test
  void aRoundTripWaitsForALoopThatIsHeldUp() throws InterruptedException {
    Semaphore hold = new Semaphore(0);
    HttpResources.get()
        .onClient(LoopResources.DEFAULT_NATIVE)
        .execute(hold::acquireUninterruptibly);

    try {
      assertThat(EventLoops.awaitRoundTrip(Duration.ofMillis(1))).isFalse();
    } finally {
      hold.release();
    }
    assertThat(EventLoops.awaitRoundTrip(Duration.ofMinutes(1))).isTrue();
  }
}
