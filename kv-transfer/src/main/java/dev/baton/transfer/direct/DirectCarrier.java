package dev.baton.transfer.direct;

import dev.baton.device.DeviceKind;
import dev.baton.transfer.Fault;
import dev.baton.transfer.Provider;
import dev.baton.transfer.Range;
import dev.baton.transfer.RangeList;
import dev.baton.transfer.Rejection;
import dev.baton.transfer.TransferException;
import dev.baton.transfer.TransferPath;
import dev.baton.transfer.host.Diagnosis;
import dev.baton.transfer.host.Place;
import dev.baton.transfer.peer.Connections;
import dev.baton.transfer.peer.Greeting;
import dev.baton.transfer.peer.Offer;
import dev.baton.transfer.peer.Session;
import dev.baton.transfer.read.Carrier;
import dev.baton.transfer.read.ReadQueue;
import dev.baton.transfer.read.Region;
import dev.baton.transfer.read.Regions;
import dev.baton.transfer.read.Route;
import dev.baton.transfer.read.SignalPool;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Opens direct routes, each only after UCX has said that its first read was zero-copy. */
public final class DirectCarrier implements Carrier, AutoCloseable {
  /** Registering a large pool with an RDMA card pins every page of it. */
  private static final Duration START_TIMEOUT = Duration.ofMinutes(2);

  // A piece is what a new read may wait behind, and these take a fraction of a millisecond each.
  private static final long HOST_PIECE_BYTES = 2L << 20;
  private static final long GPU_PIECE_BYTES = 256L << 20;

  private static final System.Logger LOG = System.getLogger(DirectCarrier.class.getName());

  private final Provider provider;
  private final Regions regions;
  private final Place place;
  private final Thread thread;
  private final CompletableFuture<Worker> started = new CompletableFuture<>();
  private final Offer ringOffer;
  private final Offer memoryOffer;

  /**
   * If the driver cannot be opened, this logs why, and the carrier refuses every route with that.
   */
  public DirectCarrier(
      Provider provider,
      Supplier<Driver> driver,
      Regions regions,
      SignalPool signals,
      Place place) {
    this.provider = provider;
    this.regions = regions;
    this.place = place;
    thread =
        Thread.ofPlatform().name("transfer-direct").daemon().start(() -> work(driver, signals));
    ringOffer = awaitStart();
    memoryOffer =
        ringOffer instanceof Offer.Keys
            ? started.join().memoryFailure().map(this::refusal).orElse(ringOffer)
            : ringOffer;
  }

  public Offer offer(Region region) {
    return region == Region.RING ? ringOffer : memoryOffer;
  }

  @Override
  public TransferPath path() {
    return TransferPath.DIRECT;
  }

  /** UCX's rocm_ipc aborts the process if it cannot attach memory, as HIP has just failed to. */
  @Override
  public void checkAfter(List<Rejection> faster) {
    for (Rejection rejection : faster) {
      if (regions.device().kind() == DeviceKind.ROCM
          && rejection.path() == TransferPath.MAPPED
          && Set.of(Fault.PATH_FAILED, Fault.OTHER_PID_NAMESPACE).contains(rejection.fault())) {
        throw new TransferException(rejection.fault(), rejection.reason());
      }
    }
  }

  @Override
  public Route open(Session peer) {
    Greeting greeting = peer.greeting();
    DeviceKind kind = regions.device().kind();
    if (greeting.kind() != kind) {
      throw Diagnosis.otherDeviceKind(kind, greeting.kind());
    }
    long bytes = Math.min(Regions.SCRATCH_BYTES, greeting.probe().bytes());
    return open(greeting, Region.PROBE, new Range(0, regions.scratchOffset(), bytes));
  }

  /** Opens a route for one region, by reading a range of it whose content does not matter. */
  public Route open(Greeting greeting, Region region, Range trial) {
    Offer.Keys keys = keysOf(greeting, region);
    Worker worker = started.join();
    DeviceKind kind = regions.get(region).device().kind();
    Diagnosis diagnosis = new Diagnosis(place, greeting.place(), worker.catalogue());
    diagnosis
        .barToReading(kind)
        .ifPresent(bar -> {
          throw bar;
        });
    ReadQueue reads =
        new ReadQueue(kind == DeviceKind.CPU ? HOST_PIECE_BYTES : GPU_PIECE_BYTES, 1, worker::wake);
    CompletableFuture<Protocol> used = new CompletableFuture<>();
    worker.submit(new Lane.Order(keys.keys(), reads, used));

    String symptom;
    try {
      reads.readNow(region, RangeList.of(trial));
      Protocol protocol = used.join();
      if (protocol.isDirect()) {
        return new Route(String.join("+", protocol.transports()), reads);
      }
      symptom = "it would use " + protocol.description();
    } catch (TransferException e) {
      symptom = e.getMessage();
    }
    TransferException cause = diagnosis.ofNoZeroCopy(kind, symptom);
    reads.close(cause);
    throw cause;
  }

  @Override
  public void close() {
    var _ = started.thenAccept(Worker::stop);
    Connections.awaitEnd(thread);
  }

  private Offer.Keys keysOf(Greeting greeting, Region region) {
    if (offer(region) instanceof Offer.None(Fault fault, String reason)) {
      throw new TransferException(fault, reason);
    }
    Offer.Keys keys = (region == Region.RING ? greeting.directRing() : greeting.direct()).accept();
    if (!keys.issuer().equals(provider.toString())) {
      throw new TransferException(
          Fault.PROVIDER,
          "the peer's provider is %s and this one's %s; give both the same"
              .formatted(keys.issuer(), provider));
    }
    return keys;
  }

  private Offer awaitStart() {
    try {
      return new Offer.Keys(
          provider.toString(),
          started.orTimeout(START_TIMEOUT.toSeconds(), TimeUnit.SECONDS).join().keys());
    } catch (CompletionException e) {
      return refusal(TransferException.of(e));
    }
  }

  private Offer refusal(TransferException cause) {
    if (provider != Provider.SOCKET) {
      LOG.log(Level.WARNING, "No link of this process can be direct: " + cause.getMessage());
    }
    return new Offer.None(cause.fault(), cause.getMessage());
  }

  private void work(Supplier<Driver> driver, SignalPool signals) {
    Worker worker;
    try {
      worker = new Worker(DriverOnDevice.of(driver.get(), regions.device()), signals);
    } catch (RuntimeException | LinkageError e) {
      started.completeExceptionally(e);
      return;
    }
    if (!started.complete(worker)) {
      worker.stop();
    }
    worker.run();
  }
}
