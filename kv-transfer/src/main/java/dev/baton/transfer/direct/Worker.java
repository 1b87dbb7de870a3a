package dev.baton.transfer.direct;

import dev.baton.transfer.Fault;
import dev.baton.transfer.TransferException;
import dev.baton.transfer.host.Transport;
import dev.baton.transfer.peer.Connections;
import dev.baton.transfer.read.SignalPool;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ArrayBlockingQueue;

/**
 * The loop of the thread that owns a driver. Other threads reach it through a queue of orders for
 * lanes and through each lane's queue of reads.
 */
final class Worker {
  /** How long copies in flight get to finish at the close, before the driver is destroyed. */
  private static final Duration DRAIN_TIMEOUT = Duration.ofSeconds(10);

  private static final System.Logger LOG = System.getLogger(Worker.class.getName());

  private final Queue<Lane.Order> orders = new ArrayBlockingQueue<>(Connections.MAX_LINKS);
  private final List<Endpoint> endpoints = new ArrayList<>();
  private final Driver driver;
  private final List<byte[]> keys;
  private final SignalPool signals;
  private final Idler idler;
  private volatile boolean stopping;
  private volatile boolean hasOrders;

  /** Must be called on the thread that opened the driver and will {@link #run} it. */
  Worker(Driver driver, SignalPool signals) {
    this.driver = driver;
    this.signals = signals;
    keys = driver.keys();
    idler = new Idler(driver);
  }

  List<byte[]> keys() {
    return keys;
  }

  Optional<TransferException> memoryFailure() {
    return driver.memoryFailure();
  }

  Transport.Catalogue catalogue() {
    return driver.catalogue();
  }

  synchronized void submit(Lane.Order order) {
    if (stopping) {
      throw new TransferException(
          Fault.PATH_FAILED, "the provider's worker has stopped; restart the process");
    }
    if (!orders.offer(order)) {
      throw new TransferException(Fault.REFUSED, "too many links are being opened at once");
    }
    hasOrders = true;
    wake();
  }

  void wake() {
    idler.wake();
  }

  synchronized void stop() {
    stopping = true;
    wake();
  }

  void run() {
    try {
      while (!stopping) {
        cycle();
      }
      failAll(new TransferException(Fault.CLOSED, "the transfer is closed"));
      long deadline = System.nanoTime() + DRAIN_TIMEOUT.toNanos();
      while (!endpoints.isEmpty() && deadline - System.nanoTime() > 0) {
        cycle();
      }
    } catch (RuntimeException | Error e) {
      LOG.log(Level.ERROR, "The provider's worker failed; no link can be direct any more", e);
      stop();
      failAll(TransferException.of(e));
    } finally {
      idler.retire();
      endpoints.forEach(Endpoint::close);
      driver.close();
      endpoints.forEach(Endpoint::abandonCopies);
    }
  }

  private void cycle() {
    if (hasOrders) {
      hasOrders = false;
      openLanes();
    }
    boolean worked = driver.progress();
    boolean copying = false;
    for (int i = endpoints.size() - 1; i >= 0; i--) {
      Endpoint endpoint = endpoints.get(i);
      worked |= endpoint.advance();
      copying |= endpoint.isCopying();
      if (endpoint.isOver()) {
        endpoints.remove(i);
        worked = true;
      }
    }
    idler.idle(worked, copying);
  }

  private void openLanes() {
    for (Lane.Order order = orders.poll(); order != null; order = orders.poll()) {
      try {
        endpointTo(order.peerKeys()).add(order, this::wake);
      } catch (RuntimeException e) {
        order.reads().close(TransferException.of(e));
      }
    }
  }

  private Endpoint endpointTo(List<byte[]> peerKeys) {
    for (Endpoint endpoint : endpoints) {
      if (endpoint.reaches(peerKeys)) {
        return endpoint;
      }
    }
    if (endpoints.size() >= Connections.MAX_LINKS) {
      throw new TransferException(
          Fault.REFUSED, "there are already " + endpoints.size() + " endpoints");
    }
    endpoints.add(new Endpoint(driver, peerKeys, signals));
    return endpoints.getLast();
  }

  private void failAll(TransferException cause) {
    for (Lane.Order order = orders.poll(); order != null; order = orders.poll()) {
      order.reads().close(cause);
    }
    endpoints.forEach(endpoint -> endpoint.fail(cause));
  }
}
