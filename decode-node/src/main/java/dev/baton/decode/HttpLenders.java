package dev.baton.decode;

import static dev.baton.decode.LenderClient.ANSWER_WAIT;
import static dev.baton.decode.LenderClient.answer;
import static dev.baton.decode.LenderClient.events;

import dev.baton.handoff.Cancellable;
import dev.baton.handoff.Outlet;
import dev.baton.handoff.pull.Lenders;
import dev.baton.protocol.Peer;
import dev.baton.protocol.lease.Commit;
import dev.baton.protocol.lease.LeaseId;
import dev.baton.protocol.lease.LeaseRoutes;
import dev.baton.protocol.lease.LendEvent;
import dev.baton.protocol.lease.LendOrder;
import dev.baton.protocol.lease.LenderCard;
import dev.baton.protocol.trust.Trust;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import reactor.core.Disposable;
import reactor.core.publisher.Mono;

/** Calls lenders over HTTP. */
public final class HttpLenders implements Lenders {
  private static final Logger LOG = LoggerFactory.getLogger(HttpLenders.class);

  private final LenderClient client;
  private final Map<Peer, CommitSocket> sockets = new ConcurrentHashMap<>();

  public HttpLenders(Trust trust) {
    client = new LenderClient(trust);
  }

  @Override
  public CompletableFuture<LenderCard> card(Peer lender) {
    return answer(client.get(lender, LeaseRoutes.CARD), LenderCard.class);
  }

  @Override
  public Cancellable lend(Peer lender, LendOrder order, Outlet<LendEvent> events) {
    return events(client.post(lender, LeaseRoutes.LEND, order))
            .timeout(Mono.delay(ANSWER_WAIT)) // for the grant; renewals watch over the rest
            .subscribe(
                events::send,
                error -> {
                  LOG.warn("The stream from {} broke: {}", lender.id(), error.toString());
                  events.close();
                },
                events::close)
        ::dispose;
  }

  @Override
  public CompletableFuture<Boolean> renew(Peer lender, LeaseId lease) {
    return answer(client.post(lender, LeaseRoutes.RENEW, lease), Boolean.class);
  }

  @Override
  public CompletableFuture<Commit> commit(Peer lender, LeaseId lease) {
    CommitSocket socket =
        sockets.compute(
            lender,
            (_, last) -> last != null && last.isOpen() ? last : client.openCommitSocket(lender));
    return socket
        .commit(lease)
        .orTimeout(ANSWER_WAIT.toSeconds(), TimeUnit.SECONDS)
        .whenComplete((_, error) -> {
          if (error != null) {
            socket.close();
          }
        });
  }

  @Override
  public Cancellable prepare(Peer lender, Runnable done) {
    Disposable rehearsal = new WarmUp(this, client, lender).start(done);
    return () -> {
      rehearsal.dispose();
      Optional.ofNullable(sockets.remove(lender)).ifPresent(CommitSocket::close);
    };
  }
}
