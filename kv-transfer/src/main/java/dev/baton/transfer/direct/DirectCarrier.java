package dev.baton.transfer.direct;

import dev.baton.device.Buffer;
import dev.baton.device.DeviceKind;
import dev.baton.transfer.TransferException;
import dev.baton.transfer.TransferPath;
import dev.baton.transfer.peer.Card;
import dev.baton.transfer.peer.Carrier;
import dev.baton.transfer.peer.Connections;
import dev.baton.transfer.peer.Greeting;
import dev.baton.transfer.peer.Offer;
import dev.baton.transfer.read.ReadQueue;
import java.net.InetAddress;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Opens direct routes, each only after UCX has said that a probe was a zero-copy read. */
public final class DirectCarrier implements Carrier {
  /** Registering a large pool with an RDMA card pins every page of it. */
  private static final Duration START_TIMEOUT = Duration.ofMinutes(2);

  private static final Duration PROBE_TIMEOUT = Duration.ofSeconds(10);

  // A piece is what a new read may wait behind, and these take a fraction of a millisecond each.
  private static final long HOST_PIECE_BYTES = 2L << 20;
  private static final long GPU_PIECE_BYTES = 256L << 20;

  private final Buffer memory;
  private final Thread thread;
  private final Worker worker;

  /**
   * Loads UCX and registers the memory.
   *
   * @throws TransferException with the cause and the cure, if UCX cannot be used
   */
  public DirectCarrier(Buffer memory, InetAddress address) {
    this.memory = memory;
    UcxLibrary.load(memory.device().kind(), address);
    CompletableFuture<Worker> started = new CompletableFuture<>();
    thread = Thread.ofPlatform().name("transfer-ucx").daemon().start(() -> work(memory, started));
    worker =
        await(
            started,
            START_TIMEOUT,
            "UCX did not start (%s); check the UCX_ variables, and the modules in its ucx/ folder");
  }

  public Offer offer() {
    return worker.offer();
  }

  @Override
  public TransferPath path() {
    return TransferPath.DIRECT;
  }

  @Override
  public Route open(Card card, Greeting greeting) {
    Offer.Ucx peer =
        switch (greeting.offer()) {
          case Offer.Ucx ucx -> ucx;
          case Offer.None none -> throw new TransferException("at the peer, " + none.reason());
        };
    long pieceBytes = memory.device().kind() == DeviceKind.CPU ? HOST_PIECE_BYTES : GPU_PIECE_BYTES;
    ReadQueue reads = new ReadQueue(greeting.bytes(), memory.bytes(), pieceBytes, worker::wake);
    CompletableFuture<Protocol> probed = new CompletableFuture<>();
    worker.submit(new Endpoint.Order(peer, greeting.bytes(), reads, probed));
    try {
      String cure = cure(greeting.kind());
      Protocol protocol = await(probed, PROBE_TIMEOUT, "UCX could not read a probe (%s); " + cure);
      if (!protocol.isDirect()) {
        throw new TransferException(
            "UCX has no zero-copy read from this peer and would use '%s'; %s"
                .formatted(protocol.description(), cure));
      }
      return new Route(String.join("+", protocol.transports()), reads);
    } catch (TransferException e) {
      reads.close(e);
      throw e;
    }
  }

  @Override
  public void close() {
    worker.stop();
    Connections.awaitEnd(thread);
  }

  private String cure(DeviceKind peerKind) {
    String oneHost =
        peerKind != memory.device().kind()
            ? "keep both pools on the same kind of device"
            : switch (peerKind) {
              case CPU ->
                  "let UCX_TLS allow cma and tcp, and run both as one user in one PID namespace";
              case CUDA ->
                  "let UCX_TLS allow cuda_ipc, cuda_copy and tcp, and run both in one PID namespace"
                      + " with both GPUs visible to both";
            };
    return "on one host, " + oneHost + "; between hosts, give both an RDMA device";
  }

  private static void work(Buffer memory, CompletableFuture<Worker> started) {
    Worker worker;
    try {
      worker = new Worker(memory);
    } catch (RuntimeException | LinkageError e) {
      started.completeExceptionally(e);
      return;
    }
    if (!started.complete(worker)) {
      worker.stop();
    }
    worker.run();
  }

  /** The complaint has a {@code %s} for the cause. */
  private static <T> T await(CompletableFuture<T> result, Duration timeout, String complaint) {
    try {
      return result.orTimeout(timeout.toMillis(), TimeUnit.MILLISECONDS).join();
    } catch (CompletionException e) {
      Throwable cause = e.getCause() == null ? e : e.getCause();
      String detail =
          cause instanceof TimeoutException
              ? "no answer in " + timeout.toSeconds() + " s"
              : String.valueOf(cause.getMessage());
      throw new TransferException(complaint.replace("%s", detail), cause);
    }
  }
}
