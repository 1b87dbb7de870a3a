package dev.baton.decode;

import static dev.baton.decode.LenderClient.events;
import static dev.baton.protocol.lease.LeaseRoutes.REHEARSAL;

import dev.baton.handoff.pull.Lenders;
import dev.baton.protocol.DecodeOrder;
import dev.baton.protocol.Generation;
import dev.baton.protocol.Peer;
import dev.baton.protocol.Role;
import dev.baton.protocol.Sampling;
import dev.baton.protocol.Wire;
import dev.baton.protocol.lease.LeaseId;
import dev.baton.protocol.lease.LeaseRoutes;
import dev.baton.protocol.lease.LendEvent;
import dev.baton.protocol.lease.LendOrder;
import dev.baton.protocol.lease.LenderCard;
import java.time.Duration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * Goes through the messages of a hand-off with a new lender, so that both JVMs compile their way.
 */
record WarmUp(Lenders lenders, LenderClient client, Peer lender) {
  private static final Logger LOG = LoggerFactory.getLogger(WarmUp.class);

  /** The JVM compiles a method after 200 calls. */
  private static final int REHEARSED_COMMITS = 400;

  /** At once, so that as many connections are ready for the first moves. */
  private static final int REHEARSED_MOVES = 16;

  /** On a host so slow that this cuts it short, a few milliseconds do not matter. */
  private static final Duration REHEARSAL_TIME = Duration.ofSeconds(3);

  /** Runs {@code done} when it ends, unless it is disposed of first. */
  Disposable start(Runnable done) {
    LeaseId none = new LeaseId(lender.id(), REHEARSAL, 0);
    return Mono.fromFuture(
            () -> lenders.commit(lender, none)) // opens the socket, which matters most
        .then(Mono.fromFuture(() -> lenders.card(lender)))
        .filter(card -> card.pinnedRole() != Role.PREFILL)
        .flatMapMany(card -> Flux.range(0, REHEARSED_MOVES).flatMap(_ -> rehearseMove(card)))
        .concatWith(events(client.get(lender, LeaseRoutes.REHEARSE)))
        .doOnNext(Wire.JSON::writeValueAsBytes) // as a first token is, on its way to the router
        .thenMany(Mono.fromFuture(() -> lenders.commit(lender, none)).repeat(REHEARSED_COMMITS))
        .take(REHEARSAL_TIME)
        .doOnTerminate(done)
        .subscribe(
            _ -> {},
            error ->
                LOG.info("The warm-up with {} ended early: {}", lender.id(), error.toString()));
  }

  /**
   * Reads a router's order and passes it on. The lender has yielded no such attempt, and refuses.
   */
  private Flux<LendEvent> rehearseMove(LenderCard card) {
    Generation one = new Generation(REHEARSAL, new int[1], 1, new int[0], Sampling.GREEDY, null);
    byte[] sent =
        Wire.JSON.writeValueAsBytes(new DecodeOrder(lender.id(), one, lender, false, REHEARSAL));
    Generation read = Wire.JSON.readValue(sent, DecodeOrder.class).generation();
    return events(
        client.post(
            lender,
            LeaseRoutes.LEND,
            new LendOrder(lender.id(), card.fingerprint(), read, false, REHEARSAL)));
  }
}
