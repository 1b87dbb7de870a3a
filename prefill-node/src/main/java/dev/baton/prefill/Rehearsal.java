package dev.baton.prefill;

import dev.baton.handoff.Cancellable;
import dev.baton.handoff.Outlet;
import dev.baton.protocol.BlockRun;
import dev.baton.protocol.GenerationEvent;
import dev.baton.protocol.Logprobs;
import dev.baton.protocol.lease.LeaseId;
import dev.baton.protocol.lease.LeaseRoutes;
import dev.baton.protocol.lease.LendEvent;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The messages of a hand-off and a move, with no lease behind them, for both JVMs to warm up on.
 */
final class Rehearsal {
  /** The JVM compiles a method after 200 calls. */
  private static final int ROUNDS = 256;

  private Rehearsal() {}

  static Cancellable play(Outlet<LendEvent> borrower) {
    LeaseId none = new LeaseId("rehearsal", LeaseRoutes.REHEARSAL, 0);
    borrower.send(new LendEvent.Granted(none, LendEvent.Granted.MAX_TERM));
    Stream.of(
            new GenerationEvent.Yielded(),
            new GenerationEvent.Started(0),
            new GenerationEvent.Transferred(0, 0, 0))
        .forEach(event -> borrower.send(new LendEvent.Relay(event)));
    Logprobs logprobs = new Logprobs(-1, List.of(new Logprobs.Alternative(0, -1)));
    for (int round = 0; round < ROUNDS; round++) {
      borrower.send(new LendEvent.Lent(new BlockRun(0, round, IntStream.range(0, 16).toArray())));
      borrower.send(new LendEvent.Relay(new GenerationEvent.Token(round, round, logprobs, null)));
    }
    borrower.close();
    return () -> {};
  }
}
