package dev.baton.transfer.nixl;

import static java.lang.foreign.MemorySegment.NULL;

import dev.baton.device.Buffer;
import dev.baton.device.DeviceKind;
import dev.baton.transfer.Fault;
import dev.baton.transfer.TransferException;
import dev.baton.transfer.direct.Driver;
import dev.baton.transfer.nixl.capi.Capi;
import dev.baton.transfer.read.Region;
import dev.baton.transfer.read.Regions;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;

/**
 * One peer, with one request in flight, while further reads gather into the next. NIXL flushes the
 * endpoint for each request, so a few large ones are cheaper than many. And when one request finds
 * the peer gone, NIXL calls every other failed at once, though its copies may still be writing.
 */
final class NixlChannel implements Driver.Channel {
  /** The driver's keys, as this side reads them. */
  record Peer(byte[] metadata, ByteBuffer bases, boolean onThisHost) {}

  private record Bases(DeviceKind kind, long remote, long local) {}

  private final Map<Region, Bases> bases = new EnumMap<>(Region.class);
  private final Map<Region, Batch> gathering = new EnumMap<>(Region.class);

  /** Only the first may be in flight. */
  private final Deque<Batch> batches = new ArrayDeque<>();

  private final NixlAgent agent;
  private final byte[] metadata;
  private final boolean onThisHost;
  private final MemorySegment name;
  private boolean closed;

  NixlChannel(NixlAgent agent, Regions regions, Peer peer) {
    this.agent = agent;
    metadata = peer.metadata();
    onThisHost = peer.onThisHost();
    for (Region region : Region.values()) {
      Buffer own = regions.get(region);
      bases.put(region, new Bases(own.device().kind(), peer.bases().getLong(), own.address()));
    }
    name = agent.meet(metadata);
  }

  @Override
  public Driver.Get get(
      Region region, long remoteOffset, long localOffset, long bytes, boolean probe) {
    Bases base = Objects.requireNonNull(bases.get(region));
    Batch batch = gathering.get(region);
    if (batch == null || !batch.isGathering()) {
      batch = new Batch(agent, name, base.kind(), onThisHost);
      gathering.put(region, batch);
      batches.add(batch);
    }
    batch.add(base.remote() + remoteOffset, base.local() + localOffset, bytes);
    return batch;
  }

  /** Polls the request in flight and posts the next. It returns whether either moved on. */
  boolean advance() {
    boolean worked = false;
    while (!batches.isEmpty()) {
      Batch batch = batches.getFirst();
      worked |= batch.isGathering();
      if (!advance(batch)) {
        break;
      }
      batches.removeFirst();
      worked = true;
    }
    return worked;
  }

  boolean isBusy() {
    return !batches.isEmpty();
  }

  boolean isClosed() {
    return closed;
  }

  /** NIXL closes the endpoint once neither a request nor the peer's metadata refers to it. */
  @Override
  public void close() {
    if (closed) {
      return;
    }
    closed = true;
    TransferException cause = new TransferException(Fault.PATH_FAILED, "the endpoint was closed");
    batches.forEach(batch -> batch.fail(cause));
    batches.clear();
    if (isKnown()) {
      Capi.nixl_capi_invalidate_remote_md(agent.handle(), name);
    }
  }

  /**
   * NIXL forgets a peer that has gone, but also one whose read UCX refused to emulate, although
   * other memory of that peer may be in reach. So the next request meets it again.
   */
  private boolean advance(Batch batch) {
    try {
      if (batch.isGathering() && !isKnown()) {
        var _ = agent.meet(metadata);
      }
      return batch.advance();
    } catch (TransferException e) {
      batch.fail(e);
      return true;
    }
  }

  private boolean isKnown() {
    return Capi.nixl_capi_check_remote_md(agent.handle(), name, NULL) == Capi.NIXL_SUCCESS();
  }
}
