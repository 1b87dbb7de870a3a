package dev.baton.transfer;

import dev.baton.device.Buffer;
import dev.baton.transfer.direct.DirectCarrier;
import dev.baton.transfer.direct.Driver;
import dev.baton.transfer.host.Place;
import dev.baton.transfer.link.Checksums;
import dev.baton.transfer.link.LinkKeeper;
import dev.baton.transfer.link.Negotiator;
import dev.baton.transfer.link.Probe;
import dev.baton.transfer.mapped.MappedCarrier;
import dev.baton.transfer.nixl.NixlDriver;
import dev.baton.transfer.peer.Card;
import dev.baton.transfer.peer.CipherWarmUp;
import dev.baton.transfer.peer.Connections;
import dev.baton.transfer.peer.Greeting;
import dev.baton.transfer.peer.Listener;
import dev.baton.transfer.peer.Purpose;
import dev.baton.transfer.read.Carrier;
import dev.baton.transfer.read.Prefaulter;
import dev.baton.transfer.read.Region;
import dev.baton.transfer.read.Regions;
import dev.baton.transfer.read.SignalPool;
import dev.baton.transfer.staged.Rings;
import dev.baton.transfer.staged.StagedCarrier;
import dev.baton.transfer.staged.StagedSender;
import dev.baton.transfer.ucx.UcxDriver;
import java.lang.System.Logger.Level;
import java.net.InetSocketAddress;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** The transfer: puts its parts together, and takes them apart in the opposite order. */
final class RegisteredMemory implements Transfer {
  private static final System.Logger LOG = System.getLogger(Transfer.class.getName());

  private final Deque<Runnable> closers = new ArrayDeque<>();
  private final Connections links = new Connections("transfer-link", Connections.MAX_LINKS);
  private final Place place = Place.here();
  private final TransferSettings settings;
  private final Buffer memory;
  private final Prefaulter prefaulter;
  private final SignalPool signals;
  private final Negotiator negotiator;
  private final Listener listener;

  RegisteredMemory(TransferSettings settings, Buffer memory) {
    this(settings, memory, regions -> driver(settings, regions));
  }

  RegisteredMemory(TransferSettings settings, Buffer memory, Function<Regions, Driver> driver) {
    this.settings = settings;
    this.memory = memory;
    prefaulter = new Prefaulter(memory, settings.blockBytes());
    closers.push(prefaulter::close);
    signals = new SignalPool(SignalPool.sizeUnderCaps(settings.signals(), place.ucxOptions()));
    if (!place.ucxOptions().isEmpty()) {
      LOG.log(
          Level.INFO,
          "These variables win over Baton's own options for UCX: " + place.ucxOptions());
    }
    if (place.ucxOptions().containsKey("UCX_TLS") && place.allows("tcp")) {
      LOG.log(
          Level.WARNING,
          "UCX_TLS allows tcp, but Baton keeps that off: whoever reached its port could read and"
              + " write this process's memory. Links without RDMA use Baton's own socket.");
    }
    if (settings.encryption().appliesTo(settings.address())) {
      var _ = CipherWarmUp.start();
    }
    try {
      Probe probe = new Probe(memory.device(), settings.blockBytes());
      closers.push(probe::close);
      Rings rings = new Rings(memory.device());
      closers.push(rings::close);
      Regions regions = new Regions(memory, probe.buffer(), rings.buffer());
      DirectCarrier direct =
          new DirectCarrier(
              settings.provider(), () -> driver.apply(regions), regions, signals, place);
      closers.push(direct::close);
      MappedCarrier mapped = new MappedCarrier(settings.provider(), regions, signals, place);
      List<Carrier> carriers = new ArrayList<>(List.of(mapped, direct));
      carriers.addAll(StagedCarrier.fastestFirst(regions, rings, signals, mapped, direct));
      negotiator =
          new Negotiator(
              carriers.stream().filter(carrier -> settings.allows(carrier.path())).toList(), probe);

      Greeting greeting =
          new Greeting(
              memory.device().kind(),
              memory.device().busId().orElse(""),
              place,
              memory.bytes(),
              probe.description(),
              rings.slotBytes(),
              mapped.memoryOffer(),
              mapped.ringOffer(),
              direct.offer(Region.MEMORY),
              direct.offer(Region.RING));
      listener =
          new Listener(
              new InetSocketAddress(settings.address(), settings.port()),
              settings.encryption(),
              greeting,
              Map.of(
                  Purpose.RING,
                      pipe -> new StagedSender(regions, rings, signals, pipe, false).run(),
                  Purpose.RING_AND_BYTES,
                      pipe -> new StagedSender(regions, rings, signals, pipe, true).run(),
                  Purpose.CHECKSUMS, pipe -> Checksums.serve(memory, pipe)));
      closers.push(listener::close);
      closers.push(links::close);
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }

  @Override
  public String card() {
    return listener.card().text();
  }

  @Override
  public CompletableFuture<Link> connect(String peerCard) {
    try {
      LinkKeeper keeper =
          new LinkKeeper(Card.parse(peerCard), settings, memory, prefaulter, negotiator);
      links.start(keeper.lifeline(), keeper);
      return keeper.opened();
    } catch (TransferException e) {
      return CompletableFuture.failedFuture(e);
    }
  }

  @Override
  public TransferStatus status() {
    return new TransferStatus(settings.provider(), signals.use(), place.ucxOptions());
  }

  /** A part that will not stop throws, and so keeps alive the memory that it may still touch. */
  @Override
  public synchronized void close() {
    while (!closers.isEmpty()) {
      closers.pop().run();
    }
  }

  private static Driver driver(TransferSettings settings, Regions regions) {
    return switch (settings.provider()) {
      case UCX -> new UcxDriver(regions, settings.address());
      case NIXL -> new NixlDriver(regions, settings.address());
      case SOCKET -> throw new TransferException(Fault.PROVIDER, MappedCarrier.SOCKET_ONLY);
    };
  }
}
