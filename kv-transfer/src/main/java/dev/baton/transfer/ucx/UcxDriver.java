package dev.baton.transfer.ucx;

import dev.baton.device.Buffer;
import dev.baton.device.DeviceKind;
import dev.baton.transfer.Fault;
import dev.baton.transfer.TransferException;
import dev.baton.transfer.direct.Driver;
import dev.baton.transfer.direct.Registration;
import dev.baton.transfer.host.Transport;
import dev.baton.transfer.read.Region;
import dev.baton.transfer.read.Regions;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.nio.channels.Channel;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.openucx.jucx.UcxException;
import org.openucx.jucx.ucp.UcpContext;
import org.openucx.jucx.ucp.UcpMemMapParams;
import org.openucx.jucx.ucp.UcpMemory;
import org.openucx.jucx.ucp.UcpParams;
import org.openucx.jucx.ucp.UcpWorker;
import org.openucx.jucx.ucp.UcpWorkerParams;
import org.openucx.jucx.ucs.UcsConstants.MEMORY_TYPE;

/**
 * A UCX context and worker. Its keys are the worker's address and then, for each registered region,
 * its base address followed by its packed key.
 */
public final class UcxDriver implements Driver {
  private final Deque<Runnable> closers = new ArrayDeque<>();
  private final Map<Region, Gets> targets = new EnumMap<>(Region.class);
  private final List<byte[]> keys = new ArrayList<>();
  private final Optional<TransferException> memoryFailure;
  private final UcpWorker worker;
  private final Transport.Catalogue catalogue;

  public UcxDriver(Regions regions, InetAddress address) {
    UcxLibrary.load();
    catalogue = UcxTransports.catalogue(regions.device());
    try {
      regions.device().makeCurrent();
      UcpContext context =
          UcxOptions.newContext(
              regions.device(),
              address,
              () -> new UcpContext(new UcpParams().requestRmaFeature().requestWakeupFeature()));
      closers.push(context::close);
      memoryFailure =
          Registration.of(regions, (region, buffer) -> offer(region, register(context, buffer)));
      worker = context.newWorker(new UcpWorkerParams());
      closers.push(worker::close);
      ByteBuffer where = worker.getAddress().clear();
      keys.addFirst(ByteBuffer.allocate(where.remaining()).put(where).array());
    } catch (UcxException | TransferException e) {
      close();
      throw new TransferException(
          Fault.NO_LIBRARY,
          "UCX did not start (%s); check the UCX_ variables and the modules in its ucx/ folder"
              .formatted(e.getMessage()),
          e);
    }
  }

  @Override
  public List<byte[]> keys() {
    return keys;
  }

  @Override
  public Optional<TransferException> memoryFailure() {
    return memoryFailure;
  }

  @Override
  public Transport.Catalogue catalogue() {
    return catalogue;
  }

  @Override
  public Channel connect(List<byte[]> peerKeys, Consumer<String> onLost) {
    return new UcxChannel(worker, targets, peerKeys, onLost);
  }

  @Override
  public boolean progress() {
    try {
      return worker.progress() > 0;
    } catch (Exception e) {
      throw TransferException.of(e);
    }
  }

  @Override
  public void sleep() {
    worker.waitForEvents();
  }

  @Override
  public void signal() {
    worker.signal();
  }

  @Override
  public void close() {
    while (!closers.isEmpty()) {
      closers.pop().run();
    }
  }

  /** UCX's number for memory of this kind. */
  public static int memoryType(DeviceKind kind) {
    return switch (kind) {
      case CPU -> MEMORY_TYPE.UCS_MEMORY_TYPE_HOST;
      case CUDA -> MEMORY_TYPE.UCS_MEMORY_TYPE_CUDA;
      case ROCM -> MEMORY_TYPE.UCS_MEMORY_TYPE_ROCM;
    };
  }

  private void offer(Region region, UcpMemory registered) {
    ByteBuffer key = registered.getRemoteKeyBuffer().clear();
    keys.add(
        ByteBuffer.allocate(Long.BYTES + key.remaining())
            .putLong(registered.getAddress())
            .put(key)
            .array());
    targets.put(region, new Gets(registered));
  }

  private UcpMemory register(UcpContext context, Buffer buffer) {
    DeviceKind kind = buffer.device().kind();
    int type = memoryType(kind);
    if ((context.getMemoryTypesMask() & (1L << type)) == 0) {
      throw new TransferException(
          Fault.NO_LIBRARY,
          "UCX has no module for " + kind + " memory; BATON_UCX_LIB can name a UCX that has");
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
}
