package dev.baton.transfer.direct;

import dev.baton.device.Buffer;
import dev.baton.device.DeviceKind;
import dev.baton.transfer.TransferException;
import dev.baton.transfer.peer.Offer;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import org.openucx.jucx.ucp.UcpContext;
import org.openucx.jucx.ucp.UcpMemMapParams;
import org.openucx.jucx.ucp.UcpMemory;
import org.openucx.jucx.ucp.UcpParams;
import org.openucx.jucx.ucp.UcpWorker;
import org.openucx.jucx.ucp.UcpWorkerParams;
import org.openucx.jucx.ucs.UcsConstants.MEMORY_TYPE;

/** A UCX context and worker with the memory registered. One thread opens, uses and closes it. */
final class Ucx implements AutoCloseable {
  /** UCX picks a protocol by size, so a probe is about as large as a small KV block. */
  private static final long PROBE_BYTES = 1 << 20;

  final UcpWorker worker;
  final Gets intoMemory;

  /** Probes land in a buffer of their own, since all of the memory may be in use. */
  final Gets intoScratch;

  final Offer.Ucx offer;
  private final Deque<Runnable> closers = new ArrayDeque<>();

  Ucx(Buffer memory) {
    try {
      memory.device().makeCurrent();
      Buffer scratch = memory.device().allocate(PROBE_BYTES);
      closers.push(scratch::close);
      UcpContext context =
          new UcpContext(new UcpParams().requestRmaFeature().requestWakeupFeature());
      closers.push(context::close);
      UcpMemory registered = register(context, memory);
      intoMemory = new Gets(registered);
      intoScratch = new Gets(register(context, scratch));
      worker = context.newWorker(new UcpWorkerParams());
      closers.push(worker::close);
      offer =
          new Offer.Ucx(
              bytes(worker.getAddress()), bytes(registered.getRemoteKeyBuffer()), memory.address());
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }

  @Override
  public void close() {
    while (!closers.isEmpty()) {
      closers.pop().run();
    }
  }

  private UcpMemory register(UcpContext context, Buffer buffer) {
    DeviceKind kind = buffer.device().kind();
    int type =
        switch (kind) {
          case CPU -> MEMORY_TYPE.UCS_MEMORY_TYPE_HOST;
          case CUDA -> MEMORY_TYPE.UCS_MEMORY_TYPE_CUDA;
        };
    if ((context.getMemoryTypesMask() & (1L << type)) == 0) {
      throw new TransferException("it has no module for " + kind + " memory");
    }
    UcpMemory registered =
        context.memoryMap(
            new UcpMemMapParams()
                .setAddress(buffer.address())
                .setLength(buffer.bytes())
                .setMemoryType(type));
    closers.push(registered::close);
    return registered;
  }

  private static byte[] bytes(ByteBuffer buffer) {
    byte[] bytes = new byte[buffer.capacity()];
    buffer.clear().get(bytes);
    return bytes;
  }
}
