package dev.baton.bench.sim;

import dev.baton.bench.sim.node.Seams;
import dev.baton.bench.sim.world.Host;
import dev.baton.handoff.Cancellable;
import dev.baton.handoff.Outlet;
import dev.baton.handoff.pull.Lenders;
import dev.baton.protocol.Peer;
import dev.baton.protocol.lease.LendEvent;
import dev.baton.protocol.lease.LendOrder;
import dev.baton.transfer.Fault;
import dev.baton.transfer.TransferException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** Reports a node's reads as over when it gives a lease up, although they go on and will land. */
final class CancellableReads implements Seams {
  private final Map<String, List<CompletableFuture<Void>>> readsByHost = new HashMap<>();

  @Override
  public CompletableFuture<Void> read(Host reader, CompletableFuture<Void> real) {
    CompletableFuture<Void> told = real.copy();
    reads(reader).add(told);
    return told;
  }

  @Override
  public Lenders lenders(Host host, Lenders real) {
    return new ForwardingLenders(real) {
      @Override
      public Cancellable lend(Peer lender, LendOrder order, Outlet<LendEvent> events) {
        Cancellable stream = super.lend(lender, order, events);
        return () -> {
          stream.cancel();
          TransferException lie = new TransferException(Fault.CLOSED, "the read is cancelled");
          reads(host).forEach(read -> read.completeExceptionally(lie));
          reads(host).clear();
        };
      }
    };
  }

  private List<CompletableFuture<Void>> reads(Host host) {
    return readsByHost.computeIfAbsent(host.id(), _ -> new ArrayList<>());
  }
}
