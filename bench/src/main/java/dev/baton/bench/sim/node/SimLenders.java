package dev.baton.bench.sim.node;

import dev.baton.bench.sim.world.Host;
import dev.baton.handoff.Cancellable;
import dev.baton.handoff.Outlet;
import dev.baton.handoff.pull.Lenders;
import dev.baton.protocol.Peer;
import dev.baton.protocol.lease.Commit;
import dev.baton.protocol.lease.LeaseId;
import dev.baton.protocol.lease.LendEvent;
import dev.baton.protocol.lease.LendOrder;
import dev.baton.protocol.lease.LenderCard;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** A decode node's calls to its lenders. They reach whichever boot now has the peer's address. */
final class SimLenders implements Lenders {
  private static final Duration ANSWER_WAIT = Duration.ofSeconds(10);

  private final Host host;
  private final World world;

  SimLenders(Host host, World world) {
    this.host = host;
    this.world = world;
  }

  @Override
  public CompletableFuture<LenderCard> card(Peer lender) {
    return call(lender, node -> CompletableFuture.completedFuture(node.service().card()));
  }

  @Override
  public Cancellable lend(Peer lender, LendOrder order, Outlet<LendEvent> events) {
    SimNode node = world.at(lender.url());
    return world.network().stream(
        host, node.host(), borrower -> node.service().lender().lend(order, borrower), events);
  }

  @Override
  public CompletableFuture<Boolean> renew(Peer lender, LeaseId lease) {
    return call(lender, node -> node.service().lender().renew(lease));
  }

  @Override
  public CompletableFuture<Commit> commit(Peer lender, LeaseId lease) {
    return call(lender, node -> node.service().lender().commit(lease));
  }

  @Override
  public Cancellable prepare(Peer lender, Runnable done) {
    done.run();
    return () -> {};
  }

  private <T> CompletableFuture<T> call(
      Peer lender, Function<SimNode, CompletableFuture<T>> route) {
    SimNode node = world.at(lender.url());
    return world.network().call(host, node.host(), () -> route.apply(node), ANSWER_WAIT);
  }
}
