package dev.baton.router.dispatch;

import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import reactor.netty.http.HttpResources;
import reactor.netty.resources.LoopResources;

/** The threads on which the router hears its nodes and answers its clients. */
final class EventLoops {
  private EventLoops() {}

  /** Waits until each has had a turn, and so for any that is held up. False if one still is. */
  static boolean awaitRoundTrip(Duration limit) throws InterruptedException {
    Semaphore turns = new Semaphore(0);
    int loops = 0;
    for (Executor loop : HttpResources.get().onServer(LoopResources.DEFAULT_NATIVE)) {
      loop.execute(turns::release);
      loops++;
    }
    return turns.tryAcquire(loops, limit.toNanos(), TimeUnit.NANOSECONDS);
  }
}
