package dev.baton.transfer.direct;

import dev.baton.transfer.Range;
import dev.baton.transfer.TransferException;
import dev.baton.transfer.peer.Offer;
import dev.baton.transfer.read.Piece;
import dev.baton.transfer.read.ReadQueue;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.openucx.jucx.UcxException;
import org.openucx.jucx.ucp.UcpEndpoint;
import org.openucx.jucx.ucp.UcpEndpointParams;
import org.openucx.jucx.ucp.UcpRemoteKey;

/** The UCX endpoint of one link, and its copies in flight. Only the worker's thread calls it. */
final class Endpoint {
  /** What is needed to open one. The worker completes {@code probed}. */
  record Order(
      Offer.Ucx peer, long peerBytes, ReadQueue reads, CompletableFuture<Protocol> probed) {}

  /** A GET for a piece, or without one the probe. */
  private record Copy(long request, @Nullable Piece piece) {}

  /** Enough to keep a device busy while the next are posted. */
  private static final int MAX_COPIES = 16;

  private final Order order;
  private final ReadQueue reads;
  private final Gets gets;
  private final UcpEndpoint endpoint;
  private final UcpRemoteKey key;
  private final Deque<Copy> copies = new ArrayDeque<>();

  /** Connects and posts the probe. */
  Endpoint(Ucx ucx, Order order) {
    this.order = order;
    reads = order.reads();
    gets = ucx.intoMemory;
    endpoint =
        ucx.worker.newEndpoint(
            new UcpEndpointParams()
                .setUcpAddress(offHeap(order.peer().worker()))
                .setPeerErrorHandlingMode()
                .setErrorHandler((_, _, message) ->
                    order.reads().close(new TransferException("UCX lost the peer: " + message))));
    try {
      key = endpoint.unpackRemoteKey(offHeap(order.peer().key()));
    } catch (UcxException e) {
      endpoint.closeNonBlockingForce();
      throw e;
    }
    long probeBytes = Math.min(order.peerBytes(), ucx.intoScratch.targetBytes());
    post(ucx.intoScratch, new Range(0, 0, probeBytes), null);
  }

  /** Hands back finished copies and starts new ones. It returns whether there were any. */
  boolean advance() {
    boolean worked = false;
    Copy copy;
    int status;
    while ((copy = copies.peek()) != null
        && (status = Gets.status(copy.request())) != Gets.IN_PROGRESS) {
      finish(copies.remove(), status);
      worked = true;
    }
    Piece piece;
    while (copies.size() < MAX_COPIES && (piece = reads.next()) != null) {
      post(gets, piece.range(), piece);
      worked = true;
    }
    return worked;
  }

  boolean isCopying() {
    return !copies.isEmpty();
  }

  /** Closing an endpoint unmaps the peer's GPU memory, so it must outlast its last copy. */
  boolean canClose() {
    return copies.isEmpty() && !reads.isOpen();
  }

  void close() {
    key.close();
    // A flush would wait for the peer, and there is nothing left to flush.
    endpoint.closeNonBlockingForce();
  }

  void fail(TransferException cause) {
    reads.close(cause);
    order.probed().completeExceptionally(cause);
  }

  /** Hands back the copies that never finished, once the worker that ran them is destroyed. */
  void abandonCopies() {
    for (Copy copy : copies) {
      if (copy.piece() != null) {
        reads.stopped(copy.piece());
      }
    }
  }

  private void post(Gets target, Range range, @Nullable Piece piece) {
    try {
      long request =
          target.post(
              endpoint.getNativeId(),
              key.getNativeId(),
              order.peer().base() + range.remoteOffset(),
              range.localOffset(),
              range.bytes());
      copies.add(new Copy(request, piece));
    } catch (TransferException e) {
      fail(e);
      if (piece != null) {
        reads.stopped(piece);
      }
    }
  }

  private void finish(Copy copy, int status) {
    if (status != Gets.OK) {
      fail(Gets.failure(status));
    } else if (copy.piece() == null) {
      order.probed().complete(Protocol.parse(Gets.describe(copy.request())));
    }
    if (copy.piece() != null) {
      reads.stopped(copy.piece());
    }
    Gets.free(copy.request());
  }

  private static ByteBuffer offHeap(byte[] bytes) {
    return ByteBuffer.allocateDirect(bytes.length).put(bytes).flip();
  }
}
