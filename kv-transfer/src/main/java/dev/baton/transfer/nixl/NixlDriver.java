package dev.baton.transfer.nixl;

import dev.baton.transfer.TransferException;
import dev.baton.transfer.direct.Driver;
import dev.baton.transfer.direct.Registration;
import dev.baton.transfer.read.Region;
import dev.baton.transfer.read.Regions;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/**
 * One NIXL agent that peers read from, and one more for each peer that is read: only the end of its
 * agent frees an endpoint to a living peer, and UCX's account of an agent does not tell its peers
 * apart. The keys are the first agent's metadata, and the base addresses of the regions.
 */
public final class NixlDriver implements Driver {
  /** NIXL offers no event to sleep on, and a peer that connects needs answers from this side. */
  private static final Duration NAP = Duration.ofMillis(10);

  private final Thread thread = Thread.currentThread();
  private final List<NixlChannel> channels = new ArrayList<>();
  private final Regions regions;
  private final InetAddress address;
  private final NixlAgent owner;
  private final Optional<TransferException> memoryFailure;
  private final List<byte[]> keys;

  public NixlDriver(Regions regions, InetAddress address) {
    this.regions = regions;
    this.address = address;
    ByteBuffer bases = ByteBuffer.allocate(Long.BYTES * Region.values().length);
    for (Region region : Region.values()) {
      bases.putLong(regions.get(region).address());
    }
    NixlAgent agent = new NixlAgent(regions.device(), address);
    try {
      memoryFailure = register(agent);
      if (memoryFailure.isPresent()) {
        // No peer can load the metadata of an agent in which a registration has failed.
        agent.close();
        agent = new NixlAgent(regions.device(), address);
        agent.register(regions.ring());
      }
      keys = List.of(agent.metadata(), bases.array());
    } catch (RuntimeException e) {
      agent.close();
      throw e;
    }
    owner = agent;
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
  public Channel connect(List<byte[]> peerKeys, Consumer<String> onLost) {
    NixlAgent reader = new NixlAgent(regions.device(), address);
    try {
      channels.add(new NixlChannel(reader, regions, register(reader), peerKeys, onLost));
    } catch (RuntimeException e) {
      reader.close();
      throw e;
    }
    return channels.getLast();
  }

  @Override
  public boolean progress() {
    channels.removeIf(NixlChannel::isClosed);
    boolean worked = false;
    for (NixlChannel channel : channels) {
      worked |= channel.advance();
    }
    owner.progress();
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
    owner.close();
  }

  private Optional<TransferException> register(NixlAgent agent) {
    return Registration.of(regions, (_, buffer) -> agent.register(buffer));
  }
}
