package dev.baton.transfer.ucx;

import dev.baton.transfer.direct.Driver;
import dev.baton.transfer.read.Region;
import java.nio.ByteBuffer;
import java.util.EnumMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.openucx.jucx.UcxException;
import org.openucx.jucx.ucp.UcpEndpoint;
import org.openucx.jucx.ucp.UcpEndpointParams;
import org.openucx.jucx.ucp.UcpRemoteKey;
import org.openucx.jucx.ucp.UcpWorker;

/** An endpoint with peer error handling, and the peer's keys. */
final class UcxChannel implements Driver.Channel {
  private record Source(long base, UcpRemoteKey key, Gets target) {}

  private final UcpEndpoint endpoint;
  private final Map<Region, Source> sources = new EnumMap<>(Region.class);
  private final KeyLifetime lifetime = new KeyLifetime(this::destroyKeys, this::closeEndpoint);

  UcxChannel(
      UcpWorker worker, Map<Region, Gets> targets, List<byte[]> peerKeys, Consumer<String> onLost) {
    Iterator<byte[]> keys = peerKeys.iterator();
    endpoint =
        worker.newEndpoint(
            new UcpEndpointParams()
                .setUcpAddress(offHeap(ByteBuffer.wrap(keys.next())))
                .setPeerErrorHandlingMode()
                .setErrorHandler((_, _, message) -> onLost.accept(message)));
    try {
      targets.forEach((region, target) -> {
        if (keys.hasNext()) {
          ByteBuffer key = ByteBuffer.wrap(keys.next());
          sources.put(
              region, new Source(key.getLong(), endpoint.unpackRemoteKey(offHeap(key)), target));
        }
      });
    } catch (UcxException e) {
      close();
      throw e;
    }
  }

  @Override
  public Driver.Get get(
      Region region, long remoteOffset, long localOffset, long bytes, boolean probe) {
    Source source = Objects.requireNonNull(sources.get(region));
    return lifetime.track(
        source
            .target()
            .post(
                endpoint.getNativeId(),
                source.key().getNativeId(),
                source.base() + remoteOffset,
                localOffset,
                bytes));
  }

  @Override
  public void close() {
    lifetime.close();
  }

  private void destroyKeys() {
    sources.values().forEach(source -> source.key().close());
  }

  private void closeEndpoint() {
    // A flush would wait for the peer.
    endpoint.closeNonBlockingForce();
  }

  private static ByteBuffer offHeap(ByteBuffer bytes) {
    return ByteBuffer.allocateDirect(bytes.remaining()).put(bytes).flip();
  }
}
