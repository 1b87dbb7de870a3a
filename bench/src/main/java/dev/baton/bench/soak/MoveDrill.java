package dev.baton.bench.soak;

import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Drains a decode node while it has long streams and its peer has room. A drain that is dealt at
 * random often moves nothing: short streams end before the link to the peer has opened, or the peer
 * is full.
 */
record MoveDrill(Fleet fleet, Case longAnswer, Tally tally, Consumer<String> log) {
  /** Each try has more work than the last, so that it lasts longer. */
  private static final List<Integer> STREAMS = List.of(8, 16, 32, 32);

  /** Tells whether a stream has moved with its KV, which may have happened already. */
  boolean repeatUntilOneMoves() throws IOException, InterruptedException {
    for (int streams : STREAMS) {
      if (fleet.hasMovedKv()) {
        return true;
      }
      drainUnder(streams);
    }
    return fleet.hasMovedKv();
  }

  private void drainUnder(int count) throws IOException, InterruptedException {
    Child target = fleet.decodes.getFirst();
    Child leaving = fleet.decodes.getLast();
    log.accept("SIGTERM to %s, which has %d long streams".formatted(leaving.name(), count));
    fleet.command(target, "cordon");
    List<Reception> streams =
        Stream.generate(() -> new Reception(fleet.http, fleet.router.url(), longAnswer.request()))
            .limit(count)
            .toList();
    streams.forEach(stream -> stream.awaitFirstEvent(Clients.ANSWER_WAIT));
    fleet.command(target, "uncordon");
    leaving.drain();
    for (Reception stream : streams) {
      Answer answer = stream.await(Clients.ANSWER_WAIT);
      tally.record(answer, longAnswer.reference(), true, stream.longestPause());
    }
    leaving.restart();
    fleet.awaitWhole();
  }
}
