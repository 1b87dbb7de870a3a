package dev.baton.transfer.nixl;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.transfer.direct.Driver;
import dev.baton.transfer.host.Place;
import dev.baton.transfer.read.Region;
import dev.baton.transfer.read.Regions;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * A NIXL agent. Its keys are the agent's metadata, the base addresses of the regions, and what
 * tells its host from others.
 */
public final class NixlDriver implements Driver {
  /** NIXL offers no event to sleep on, and a peer that connects needs answers from this side. */
  private static final Duration NAP = Duration.ofMillis(10);

  private final Thread thread = Thread.currentThread();
  private final List<NixlChannel> channels = new ArrayList<>();
  private final byte[] host = Place.here().boot().getBytes(UTF_8);
  private final Regions regions;
  private final NixlAgent agent;
  private final List<byte[]> keys;

  public NixlDriver(Regions regions, InetAddress address) {
    this.regions = regions;
    agent =
        new NixlAgent(
            regions.device(), address, Stream.of(Region.values()).map(regions::get).toList());
    ByteBuffer bases = ByteBuffer.allocate(Long.BYTES * Region.values().length);
    for (Region region : Region.values()) {
      bases.putLong(regions.get(region).address());
    }
    try {
      keys = List.of(agent.metadata(), bases.array(), host);
    } catch (RuntimeException e) {
      agent.close();
      throw e;
    }
  }

  @Override
  public List<byte[]> keys() {
    return keys;
  }

  /** NIXL keeps the end of a peer to itself until a read fails. */
  @Override
  public Channel connect(List<byte[]> peerKeys, Consumer<String> onLost) {
    NixlChannel channel =
        new NixlChannel(
            agent,
            regions,
            new NixlChannel.Peer(
                peerKeys.getFirst(),
                ByteBuffer.wrap(peerKeys.get(1)),
                Arrays.equals(host, peerKeys.get(2))));
    channels.add(channel);
    return channel;
  }

  @Override
  public boolean progress() {
    channels.removeIf(NixlChannel::isClosed);
    boolean worked = false;
    boolean polled = false;
    for (NixlChannel channel : channels) {
      polled |= channel.isBusy();
      worked |= channel.advance();
    }
    if (!polled) {
      agent.progress();
    }
    return worked;
  }

  @Override
  public void sleep() {
    LockSupport.parkNanos(NAP.toNanos());
  }

  @Override
  public void signal() {
    LockSupport.unpark(thread);
  }

  @Override
  public void close() {
    channels.forEach(NixlChannel::close);
    agent.close();
  }
}
