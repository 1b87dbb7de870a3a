package dev.baton.bench.transfer;

import dev.baton.device.Buffer;
import dev.baton.transfer.Range;
import dev.baton.transfer.direct.Driver;
import dev.baton.transfer.ucx.Gets;
import dev.baton.transfer.ucx.UcxDriver;
import dev.baton.transfer.ucx.UcxLibrary;
import dev.baton.transfer.ucx.UcxOptions;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.openucx.jucx.ucp.UcpContext;
import org.openucx.jucx.ucp.UcpEndpoint;
import org.openucx.jucx.ucp.UcpEndpointParams;
import org.openucx.jucx.ucp.UcpMemMapParams;
import org.openucx.jucx.ucp.UcpMemory;
import org.openucx.jucx.ucp.UcpParams;
import org.openucx.jucx.ucp.UcpRemoteKey;
import org.openucx.jucx.ucp.UcpRequest;
import org.openucx.jucx.ucp.UcpRequestParams;
import org.openucx.jucx.ucp.UcpWorker;
import org.openucx.jucx.ucp.UcpWorkerParams;

/**
 * JUCX with nothing around it: one thread posts a GET for each range and polls until all are done.
 * The process's {@code UCX_} variables decide which of UCX's protocols that measures.
 */
final class BareJucx implements Mover {
  /**
   * Far more than keeps a device busy. With no bound, UCX's pipeline takes gigabytes of fragments.
   */
  private static final int MAX_IN_FLIGHT = 128;

  private record Peer(UcpEndpoint endpoint, UcpRemoteKey key, long base) {}

  private final UcpContext context;
  private final UcpMemory memory;
  private final UcpWorker worker;
  private @Nullable Peer peer;

  /** {@code config} wins over Baton's options, and its names have no {@code UCX_}. */
  BareJucx(Buffer buffer, Map<String, String> config) {
    UcxLibrary.load();
    buffer.device().makeCurrent();
    int type = UcxDriver.memoryType(buffer.device().kind());
    UcpParams params = new UcpParams().requestRmaFeature().requestAmFeature();
    config.forEach(params::setConfig);
    context =
        UcxOptions.newContext(
            buffer.device(), InetAddress.getLoopbackAddress(), () -> new UcpContext(params));
    memory =
        context.memoryMap(
            new UcpMemMapParams()
                .setAddress(buffer.address())
                .setLength(buffer.bytes())
                .setMemoryType(type));
    worker = context.newWorker(new UcpWorkerParams());
  }

  @Override
  public String card() {
    return hex(worker.getAddress())
        + " "
        + hex(memory.getRemoteKeyBuffer())
        + " "
        + memory.getAddress();
  }

  @Override
  public String connect(String peerCard) {
    String[] fields = peerCard.split(" ", -1);
    UcpEndpoint endpoint =
        worker.newEndpoint(
            new UcpEndpointParams()
                .setUcpAddress(bytes(fields[0]))
                .setPeerErrorHandlingMode()
                .setErrorHandler((_, _, _) -> {}));
    peer =
        new Peer(endpoint, endpoint.unpackRemoteKey(bytes(fields[1])), Long.parseLong(fields[2]));

    // JUCX cannot ask what a read used, so one is posted around it.
    Driver.Get probe =
        new Gets(memory)
            .post(endpoint.getNativeId(), peer.key().getNativeId(), peer.base(), 0, 2 << 20);
    progressWhile(() -> !probe.isDone());
    String protocol = probe.protocol().description();
    probe.free();
    return protocol;
  }

  @Override
  public Runnable prepare(List<Range> ranges) {
    Peer source = Objects.requireNonNull(peer);
    UcpRequestParams params =
        new UcpRequestParams().setMemoryType(memory.getMemType()).setMemoryHandle(memory);
    Range[] pieces = ranges.toArray(new Range[0]);
    UcpRequest[] requests = new UcpRequest[pieces.length];
    long base = memory.getAddress();
    return () -> {
      for (int i = 0; i < pieces.length; i++) {
        if (i >= MAX_IN_FLIGHT) {
          UcpRequest oldest = requests[i - MAX_IN_FLIGHT];
          progressWhile(() -> !oldest.isCompleted());
        }
        Range piece = pieces[i];
        requests[i] =
            source
                .endpoint()
                .getNonBlocking(
                    source.base() + piece.remoteOffset(),
                    source.key(),
                    base + piece.localOffset(),
                    piece.bytes(),
                    null,
                    params);
      }
      for (UcpRequest request : requests) {
        progressWhile(() -> !request.isCompleted());
      }
    };
  }

  @Override
  public void serve(BooleanSupplier goOn) {
    progressWhile(goOn);
  }

  @Override
  public void close() {
    if (peer != null) {
      peer.key().close();
      peer.endpoint().closeNonBlockingForce();
    }
    worker.close();
    memory.close();
    context.close();
  }

  private void progressWhile(BooleanSupplier condition) {
    try {
      while (condition.getAsBoolean()) {
        worker.progress();
      }
    } catch (Exception e) {
      throw new IllegalStateException("UCX failed: " + e.getMessage(), e);
    }
  }

  private static String hex(ByteBuffer buffer) {
    byte[] bytes = new byte[buffer.capacity()];
    buffer.clear().get(bytes);
    return HexFormat.of().formatHex(bytes);
  }

  private static ByteBuffer bytes(String hex) {
    return ByteBuffer.allocateDirect(hex.length() / 2).put(HexFormat.of().parseHex(hex)).flip();
  }
}
