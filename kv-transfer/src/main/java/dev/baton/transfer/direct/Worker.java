package dev.baton.transfer.direct;

import dev.baton.device.Buffer;
import dev.baton.transfer.TransferException;
import dev.baton.transfer.peer.Connections;
import dev.baton.transfer.peer.Offer;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ArrayBlockingQueue;
import org.openucx.jucx.UcxException;

/**
 * The loop of the thread that owns UCX. Other threads reach it through a queue of orders for
 * endpoints and through each endpoint's queue of reads.
 */
final class Worker {
  /** How long copies in flight get to finish at the close, before their endpoints are cut. */
  private static final Duration DRAIN_TIMEOUT = Duration.ofSeconds(10);

  private static final System.Logger LOG = System.getLogger(Worker.class.getName());

  private final Queue<Endpoint.Order> orders = new ArrayBlockingQueue<>(Connections.MAX_LINKS);
  private final List<Endpoint> endpoints = new ArrayList<>();
  private final Ucx ucx;
  private final Idler idler;
  private volatile boolean stopping;
  private volatile boolean hasOrders;

  /** Must be called on the thread that will {@link #run} it. */
  Worker(Buffer memory) {
    ucx = new Ucx(memory);
    idler = new Idler(ucx.worker);
  }

  Offer.Ucx offer() {
    return ucx.offer;
  }

  synchronized void submit(Endpoint.Order order) {
    if (stopping) {
      throw new TransferException("the UCX worker has stopped");
    }
    if (!orders.offer(order)) {
      throw new TransferException("too many links are being opened at once");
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
      failAll(new TransferException("the transfer is closed"));
      long deadline = System.nanoTime() + DRAIN_TIMEOUT.toNanos();
      while (!endpoints.isEmpty() && deadline - System.nanoTime() > 0) {
        cycle();
      }
    } catch (Exception e) {
      LOG.log(Level.ERROR, "The UCX worker failed; new links will be staged", e);
      stop();
      failAll(new TransferException("the UCX worker failed: " + e, e));
    } finally {
      idler.retire();
      endpoints.forEach(Endpoint::close);
      ucx.close();
      endpoints.forEach(Endpoint::abandonCopies);
    }
  }

  private void cycle() throws Exception {
    if (hasOrders) {
      hasOrders = false;
      openEndpoints();
    }
    boolean worked = ucx.worker.progress() > 0;
    boolean copying = false;
    for (int i = endpoints.size() - 1; i >= 0; i--) {
      Endpoint endpoint = endpoints.get(i);
      worked |= endpoint.advance();
      copying |= endpoint.isCopying();
      if (endpoint.canClose()) {
        endpoints.remove(i).close();
        worked = true;
      }
    }
    idler.idle(worked, copying);
  }

  private void openEndpoints() {
    for (Endpoint.Order order = orders.poll(); order != null; order = orders.poll()) {
      try {
        if (endpoints.size() >= Connections.MAX_LINKS) {
          throw new TransferException("there are already " + endpoints.size() + " endpoints");
        }
        endpoints.add(new Endpoint(ucx, order));
      } catch (UcxException | TransferException e) {
        order.probed().completeExceptionally(e);
      }
    }
  }

  private void failAll(TransferException cause) {
    for (Endpoint.Order order = orders.poll(); order != null; order = orders.poll()) {
      order.probed().completeExceptionally(cause);
    }
    endpoints.forEach(endpoint -> endpoint.fail(cause));
  }
}
