package dev.baton.transfer.read;

import dev.baton.device.Buffer;
import dev.baton.device.HostBuffer;
import java.util.BitSet;
import java.util.concurrent.CompletableFuture;

/**
 * Takes a host buffer's page faults before a copy does, on a thread that lives while there are any.
 * In a virtual machine a page's first use costs up to fifty times as much as copying it. A GPU's
 * memory has no such faults.
 */
public final class Prefaulter implements AutoCloseable {
  /** What a close, or a change to the process's mappings, may wait behind: a few milliseconds. */
  private static final long STEP_BYTES = 1 << 20;

  /** A pool hands out its lowest free block first, so those that follow a range are used next. */
  private static final int BLOCKS_AHEAD = 32;

  private static final long MAX_BYTES_AHEAD = 64 << 20;

  private final Buffer buffer;
  private final long bytesAhead;
  private final BitSet wanted = new BitSet();
  private final BitSet begun = new BitSet();
  private CompletableFuture<Void> idle = CompletableFuture.completedFuture(null);
  private boolean closed;

  public Prefaulter(Buffer buffer, long blockBytes) {
    this.buffer = buffer;
    bytesAhead = Math.min(MAX_BYTES_AHEAD / BLOCKS_AHEAD, blockBytes) * BLOCKS_AHEAD;
  }

  /** These bytes are about to be used, and then those after them. Any thread may call it. */
  public synchronized void expect(long offset, long bytes) {
    if (closed || !(buffer instanceof HostBuffer host) || offset >= host.bytes()) {
      return;
    }
    long end = Math.min(host.bytes(), offset + bytes + bytesAhead);
    wanted.set((int) (offset / STEP_BYTES), (int) Math.ceilDiv(end, STEP_BYTES));
    wanted.andNot(begun);
    if (!wanted.isEmpty() && idle.isDone()) {
      idle = new CompletableFuture<>();
      Thread.ofPlatform().name("transfer-prefault").daemon().start(() -> populate(host));
    }
  }

  /** Returns when it no longer touches the buffer. */
  @Override
  public void close() {
    CompletableFuture<Void> stopped;
    synchronized (this) {
      closed = true;
      stopped = idle;
    }
    stopped.join();
  }

  private void populate(HostBuffer host) {
    try {
      for (int step = next(); step >= 0; step = next()) {
        long offset = step * STEP_BYTES;
        host.populate(offset, Math.min(STEP_BYTES, host.bytes() - offset));
      }
    } catch (RuntimeException e) {
      giveUp();
      throw e;
    }
  }

  private synchronized int next() {
    int step = closed ? -1 : wanted.nextSetBit(0);
    if (step < 0) {
      idle.complete(null);
    } else {
      wanted.clear(step);
      begun.set(step);
    }
    return step;
  }

  private synchronized void giveUp() {
    closed = true;
    idle.complete(null);
  }
}
