package dev.baton.transfer.staged;

import dev.baton.device.HostBuffer;
import dev.baton.transfer.Range;
import dev.baton.transfer.TransferPath;
import dev.baton.transfer.direct.DirectCarrier;
import dev.baton.transfer.mapped.MappedCarrier;
import dev.baton.transfer.peer.Greeting;
import dev.baton.transfer.peer.Session;
import dev.baton.transfer.read.Carrier;
import dev.baton.transfer.read.Region;
import dev.baton.transfer.read.Regions;
import dev.baton.transfer.read.Route;
import dev.baton.transfer.read.SignalPool;
import java.util.List;
import java.util.function.Function;

/** Opens staged routes that get at the owner's slots in one way. */
public final class StagedCarrier implements Carrier {
  private final Regions regions;
  private final Rings rings;
  private final SignalPool signals;
  private final Function<Greeting, SlotSource> reach;

  private StagedCarrier(
      Regions regions, Rings rings, SignalPool signals, Function<Greeting, SlotSource> reach) {
    this.regions = regions;
    this.rings = rings;
    this.signals = signals;
    this.reach = reach;
  }

  /** Over shared memory, over the provider's one-sided reads, and over a socket. */
  public static List<Carrier> fastestFirst(
      Regions regions,
      Rings rings,
      SignalPool signals,
      MappedCarrier mapped,
      DirectCarrier direct) {
    return List.of(
        new StagedCarrier(regions, rings, signals, peer -> shared(peer, mapped, regions)),
        new StagedCarrier(regions, rings, signals, peer -> oneSided(peer, direct, rings.inbound())),
        new StagedCarrier(regions, rings, signals, _ -> new SlotSource.Socket(rings.inbound())));
  }

  @Override
  public TransferPath path() {
    return TransferPath.STAGED;
  }

  @Override
  public Route open(Session peer) {
    SlotSource slots = reach.apply(peer.greeting());
    try {
      int slotBytes = Math.min(rings.slotBytes(), peer.greeting().slotBytes());
      StagedReceiver receiver =
          new StagedReceiver(regions, signals, peer.dial(slots.purpose()), slots, slotBytes);
      peer.start("transfer-staged", receiver);
      return new Route(slots.transport(), receiver.reads());
    } catch (RuntimeException e) {
      slots.close();
      throw e;
    }
  }

  private static SlotSource shared(Greeting peer, MappedCarrier mapped, Regions regions) {
    HostBuffer ring = mapped.mapRing(peer, (long) Rings.OUTBOUND_SLOTS * peer.slotBytes());
    try {
      return new SlotSource.Shared(ring, regions.device().pin(ring));
    } catch (RuntimeException e) {
      ring.close();
      throw e;
    }
  }

  private static SlotSource oneSided(Greeting peer, DirectCarrier direct, Ring inbound) {
    Ring.Slot slot = inbound.take();
    try {
      Range trial = new Range(0, slot.offset(), Math.min(inbound.slotBytes(), peer.slotBytes()));
      return new SlotSource.OneSided(direct.open(peer, Region.RING, trial), inbound);
    } finally {
      inbound.release(slot);
    }
  }
}
