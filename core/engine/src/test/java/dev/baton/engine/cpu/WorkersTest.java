package dev.baton.engine.cpu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.awaitility.Awaitility.await;

import java.util.concurrent.Phaser;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class WorkersTest {
  @AutoClose private final Workers workers = new Workers(4);

  @Test
  void runsEachTaskOnceBeforeReturning() {
    for (int step = 0; step < 2000; step++) {
      int[] runs = new int[1 + step % 67];
      workers.run(runs.length, (task, _) -> runs[task]++);
      assertThat(runs).containsOnly(1);
    }
  }

  @Test
  void throwsWhatATaskThrewAndCarriesOn() {
    Error failure = new AssertionError();
    assertThatIllegalStateException()
        .isThrownBy(() ->
            workers.run(
                8,
                (_, _) -> {
                  throw failure;
                }))
        .withCause(failure);
    AtomicInteger runs = new AtomicInteger();
    workers.run(8, (_, _) -> runs.incrementAndGet());
    assertThat(runs).hasValue(8);
  }

  @Test
  void idleThreadsSleepWakeForWorkAndEndOnClose() {
    Thread helper = meet()[3];
    await().until(() -> helper.getState() == Thread.State.WAITING);
    assertThat(meet()).contains(helper);
    workers.close();
    await().until(() -> !helper.isAlive());
  }

  @Test
  void theCallerSleepsWhileAnotherThreadIsHeldUp() throws InterruptedException {
    Phaser all = new Phaser(workers.count());
    Semaphore release = new Semaphore(0);
    Semaphore callerDone = new Semaphore(0);
    Thread caller =
        Thread.ofPlatform()
            .daemon()
            .start(() ->
                workers.run(
                    workers.count(),
                    (_, worker) -> {
                      all.arriveAndAwaitAdvance();
                      if (worker == 0) {
                        callerDone.release();
                      } else if (worker == 1) {
                        release.acquireUninterruptibly();
                      }
                    }));
    callerDone.acquire();
    await().until(() -> caller.getState() == Thread.State.WAITING);
    release.release();
    caller.join();
  }

  /** Returns only if all workers take a task at once. */
  private Thread[] meet() {
    Thread[] threads = new Thread[workers.count()];
    Phaser all = new Phaser(threads.length);
    workers.run(
        threads.length,
        (_, worker) -> {
          threads[worker] = Thread.currentThread();
          all.arriveAndAwaitAdvance();
        });
    return threads;
  }
}
