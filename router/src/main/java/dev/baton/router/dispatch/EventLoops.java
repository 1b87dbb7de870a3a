package dev.baton.router.dispatch;

import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.netty.http.HttpResources;
import reactor.netty.resources.LoopResources;

/** The threads on which the router hears its nodes and answers its clients. */
final class EventLoops {
  private EventLoops() {}

  /** Completes once each has had a turn, and so waits for any that is held up. */
  static Mono<Void> roundTrip() {
    return Flux.defer(
            () -> Flux.fromIterable(HttpResources.get().onServer(LoopResources.DEFAULT_NATIVE)))
        .flatMap(loop -> Mono.<Void>create(turn -> loop.execute(turn::success)))
        .then();
  }
}
