package dev.baton.bench.sim.node;

import dev.baton.bench.sim.world.Host;
import dev.baton.transfer.Fault;
import dev.baton.transfer.Link;
import dev.baton.transfer.Provider;
import dev.baton.transfer.SignalUse;
import dev.baton.transfer.Transfer;
import dev.baton.transfer.TransferException;
import dev.baton.transfer.TransferStatus;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** A node's transfer layer. Its card is the id of the boot. */
final class SimTransfer implements Transfer {
  /** After so long with no heartbeat, a link's other end gives it up. */
  static final Duration SILENCE = Duration.ofMillis(2500);

  private final SimNode node;
  private final World world;

  /** The open links that begin or end here, each with the host that reads through it. */
  private final Map<SimLink, Host> links = new LinkedHashMap<>();

  SimTransfer(SimNode node, World world) {
    this.node = node;
    this.world = world;
  }

  @Override
  public String card() {
    return node.id();
  }

  @Override
  public CompletableFuture<Link> connect(String peerCard) {
    SimNode owner = world.boot(peerCard);
    return world
        .network()
        .call(node.host(), owner.host(), () -> CompletableFuture.completedFuture(owner), SILENCE)
        .thenApply(this::link);
  }

  /** Ends every link as its reader would notice, now that this node has died or fallen silent. */
  void sever(Fault fault) {
    links.forEach((link, reader) ->
        reader.after(
            world.weather().messageNanos(node.host(), reader),
            () -> link.end(fault, "the lifeline has ended")));
  }

  private Link link(SimNode owner) {
    if (owner.host().isDead()) {
      throw new TransferException(Fault.PEER_GONE, "the peer has gone");
    }
    SimLink link = new SimLink(node, owner, world);
    for (SimTransfer end : List.of(this, owner.transfer())) {
      end.links.put(link, node.host());
      var _ = link.ending().thenRun(() -> end.links.remove(link));
    }
    return link;
  }

  @Override
  public TransferStatus status() {
    return new TransferStatus(Provider.SOCKET, new SignalUse(0, 0, 0, Duration.ZERO), Map.of());
  }

  @Override
  public void close() {
    sever(Fault.PEER_GONE);
  }
}
