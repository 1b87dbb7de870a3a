package dev.baton.bench.soak;

import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;

/**
 * Makes a node give up long streams while its peers have room. A drain or a change of role that is
 * dealt at random often moves nothing: the streams are short, or the peers are full.
 */
record MoveDrill(Fleet fleet, Case longAnswer, Tally tally) {
  /** What makes the node give its streams up. */
  interface Cause {
    void happen() throws IOException, InterruptedException;
  }

  /** Each try has more work than the last, so that it lasts longer. */
  private static final List<Integer> STREAMS = List.of(8, 16, 32, 32);

  Child subject() {
    return fleet.flexible.getLast();
  }

  /** The nodes that decode beside the subject. */
  List<Child> peers() {
    return List.of(fleet.decode, fleet.flexible.getFirst());
  }

  /** Tells whether a stream has moved with its KV. */
  boolean repeatUntilOneMoves(Cause cause) throws IOException, InterruptedException {
    for (int streams : STREAMS) {
      if (movesOneOf(streams, cause)) {
        return true;
      }
    }
    return false;
  }

  private boolean movesOneOf(int count, Cause cause) throws IOException, InterruptedException {
    Operator operator = fleet.operator(fleet.router);
    for (Child node : fleet.flexible) {
      operator.setRole(operator.id(node), "decode");
    }
    String id = operator.id(subject());
    operator.command("cordon", peers());
    List<Reception> streams =
        Stream.generate(() -> new Reception(fleet.http, fleet.router.url(), longAnswer.request()))
            .limit(count)
            .toList();
    streams.forEach(stream -> stream.awaitFirstEvent(Clients.ANSWER_WAIT));
    operator.command("uncordon", peers());
    cause.happen();
    for (Reception stream : streams) {
      Answer answer = stream.await(Clients.ANSWER_WAIT);
      tally.record(answer, longAnswer.reference(), true, stream.longestPause());
    }
    fleet.awaitWhole();
    return operator.attempts(count).stream()
        .flatMap(attempts -> attempts.valueStream().skip(1))
        .anyMatch(attempt ->
            attempt.path("prefill").asString("").equals(id)
                && attempt.path("transferBytes").asLong(0) > 0);
  }
}
