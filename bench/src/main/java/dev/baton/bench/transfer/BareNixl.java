package dev.baton.bench.transfer;

import static dev.baton.transfer.nixl.Calls.ANY_DEVICE;
import static dev.baton.transfer.nixl.Calls.check;
import static java.lang.foreign.MemorySegment.NULL;

import dev.baton.device.Buffer;
import dev.baton.transfer.Range;
import dev.baton.transfer.nixl.Calls;
import dev.baton.transfer.nixl.NixlAgent;
import dev.baton.transfer.nixl.capi.Capi;
import java.lang.foreign.MemorySegment;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/**
 * NIXL at its best, as a baseline: UCX's fast paths switched on, one request prepared for a whole
 * list, and a caller that spins on NIXL's own calls. One thread at a time may use it.
 */
public final class BareNixl implements Mover {
  private final List<MemorySegment> requests = new ArrayList<>();
  private final Buffer memory;
  private final NixlAgent agent;
  private MemorySegment peer = NULL;
  private long peerBase;

  public BareNixl(Buffer memory) {
    this.memory = memory;
    agent = new NixlAgent(memory.device(), InetAddress.getLoopbackAddress());
    agent.register(memory);
  }

  @Override
  public String card() {
    byte[] metadata = agent.metadata();
    ByteBuffer card = ByteBuffer.allocate(Long.BYTES + metadata.length);
    return Base64.getUrlEncoder()
        .encodeToString(card.putLong(memory.address()).put(metadata).array());
  }

  @Override
  public String connect(String peerCard) {
    ByteBuffer card = ByteBuffer.wrap(Base64.getUrlDecoder().decode(peerCard));
    peerBase = card.getLong();
    byte[] metadata = new byte[card.remaining()];
    card.get(metadata);
    memory.device().makeCurrent();
    peer = agent.meet(metadata);
    prepare(List.of(new Range(0, 0, Math.min(memory.bytes(), 2 << 20)))).run();
    return agent.protocolOfReads(memory.device().kind()).description();
  }

  @Override
  public Runnable prepare(List<Range> ranges) {
    memory.device().makeCurrent();
    MemorySegment local = Calls.newList(memory.device().kind());
    MemorySegment remote = Calls.newList(memory.device().kind());
    try {
      for (Range range : ranges) {
        add(local, memory.address() + range.localOffset(), range.bytes());
        add(remote, peerBase + range.remoteOffset(), range.bytes());
      }
      MemorySegment request = agent.newRead(local, remote, peer);
      requests.add(request);
      return () -> read(agent.handle(), request);
    } finally {
      Capi.nixl_capi_destroy_xfer_dlist(local);
      Capi.nixl_capi_destroy_xfer_dlist(remote);
    }
  }

  @Override
  public void serve(BooleanSupplier goOn) {
    memory.device().makeCurrent();
    while (goOn.getAsBoolean()) {
      agent.progress();
      // Reads need nothing of the owner once connected, so it leaves its core to the reader.
      LockSupport.parkNanos(Duration.ofMillis(1).toNanos());
    }
  }

  @Override
  public void close() {
    memory.device().makeCurrent();
    requests.forEach(agent::release);
    requests.clear();
    agent.close();
  }

  private static void add(MemorySegment list, long address, long bytes) {
    check(Capi.nixl_capi_xfer_dlist_add_desc(list, address, bytes, ANY_DEVICE), "list a range");
  }

  private static void read(MemorySegment agent, MemorySegment request) {
    int status = Capi.nixl_capi_post_xfer_req(agent, request, NULL);
    while (status == Capi.NIXL_IN_PROGRESS()) {
      status = Capi.nixl_capi_get_xfer_status(agent, request);
    }
    check(status, "read");
  }
}
