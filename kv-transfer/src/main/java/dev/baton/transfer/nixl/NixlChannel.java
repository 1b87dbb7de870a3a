package dev.baton.transfer.nixl;

import dev.baton.device.Buffer;
import dev.baton.device.DeviceKind;
import dev.baton.transfer.Fault;
import dev.baton.transfer.TransferException;
import dev.baton.transfer.direct.Driver;
import dev.baton.transfer.read.Region;
import dev.baton.transfer.read.Regions;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * One peer, with one request in flight, while further reads gather into the next. NIXL flushes the
 * endpoint for each request, so a few large ones are cheaper than many. And when one request finds
 * the peer gone, NIXL calls every other failed at once, though its copies may still be writing.
 */
final class NixlChannel implements Driver.Channel {
  private record Bases(DeviceKind kind, long remote, long local) {}

  private final Map<Region, Bases> bases = new EnumMap<>(Region.class);
  private final Map<Region, Batch> newest = new EnumMap<>(Region.class);

  /** Only the first may be in flight. */
  private final Deque<Batch> batches = new ArrayDeque<>();

  private final NixlAgent agent;
  private final Optional<TransferException> memoryFailure;
  private final Consumer<String> onLost;
  private final MemorySegment peer;
  private boolean closed;

  /** Once made, it owns the agent. */
  NixlChannel(
      NixlAgent agent,
      Regions regions,
      Optional<TransferException> memoryFailure,
      List<byte[]> peerKeys,
      Consumer<String> onLost) {
    this.agent = agent;
    this.memoryFailure = memoryFailure;
    this.onLost = onLost;
    ByteBuffer remote = ByteBuffer.wrap(peerKeys.get(1));
    for (Region region : Region.values()) {
      Buffer own = regions.get(region);
      bases.put(region, new Bases(own.device().kind(), remote.getLong(), own.address()));
    }
    peer = agent.meet(peerKeys.getFirst());
  }

  @Override
  public Driver.Get get(
      Region region, long remoteOffset, long localOffset, long bytes, boolean probe) {
    if (region != Region.RING && memoryFailure.isPresent()) {
      throw memoryFailure.get();
    }
    Bases base = Objects.requireNonNull(bases.get(region));
    Batch batch = newest.get(region);
    if (batch == null || !batch.isGathering()) {
      batch = new Batch(agent, peer, base.kind());
      newest.put(region, batch);
      batches.add(batch);
    }
    batch.add(base.remote() + remoteOffset, base.local() + localOffset, bytes);
    return batch;
  }

  /** Polls the request in flight and posts the next. It returns whether either moved on. */
  boolean advance() {
    boolean worked = false;
    try {
      while (!batches.isEmpty()) {
        worked |= batches.getFirst().isGathering();
        if (!batches.getFirst().advance()) {
          break;
        }
        batches.removeFirst();
        worked = true;
      }
      return worked;
    } catch (TransferException e) {
      // NIXL has forgotten the peer, and has not waited for copies that it had posted. The end of
      // the agent stops those before any read is handed back.
      fail(e);
      close();
      onLost.accept(e.getMessage());
      return true;
    }
  }

  boolean isClosed() {
    return closed;
  }

  @Override
  public void close() {
    if (!closed) {
      closed = true;
      fail(new TransferException(Fault.PATH_FAILED, "the endpoint was closed"));
      agent.close();
    }
  }

  private void fail(TransferException cause) {
    batches.forEach(batch -> batch.fail(cause));
    batches.clear();
  }
}
