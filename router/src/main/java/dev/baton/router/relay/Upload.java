package dev.baton.router.relay;

import dev.baton.router.error.ApiException;
import dev.baton.router.request.Limits;
import dev.baton.router.splice.Members;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import java.util.concurrent.atomic.AtomicLong;

/** A client's body, outside the heap, from its first byte until its answer begins. */
public final class Upload implements AutoCloseable {
  /** The most that a Content-Length gets reserved for it before the bytes come. */
  private static final int MAX_AHEAD_BYTES = 1 << 20;

  private final AtomicLong room;
  private final Limits limits;
  private final ByteBuf bytes;
  private long reserved;
  private boolean closed;

  /** {@code room} is what all uploads together may still take. */
  Upload(AtomicLong room, Limits limits, ByteBufAllocator allocator, long announcedBytes) {
    this.room = room;
    this.limits = limits;
    if (announcedBytes > limits.maxBodyBytes()) {
      throw limits.bodyTooLarge();
    }
    int size = Math.clamp(announcedBytes, 0, MAX_AHEAD_BYTES);
    reserve(size);
    bytes =
        allocator.directBuffer(
            size, announcedBytes < 0 ? limits.maxBodyBytes() : (int) announcedBytes);
  }

  void add(ByteBuf part) {
    if (part.readableBytes() > bytes.maxWritableBytes()) {
      throw limits.bodyTooLarge();
    }
    reserve(bytes.ensureWritable(part.readableBytes()).capacity());
    bytes.writeBytes(part);
  }

  /** Counts other bytes that wait for the answer to begin. */
  void charge(int more) {
    reserve(reserved + more);
  }

  /** Valid until it is closed. */
  public Members members() {
    return Members.of(bytes, limits.maxJsonDepth());
  }

  private void reserve(long total) {
    long more = total - reserved;
    if (more > 0 && room.addAndGet(-more) < 0) {
      room.addAndGet(more);
      throw ApiException.busy("it holds too many prompts whose answers have yet to begin");
    }
    reserved = total;
  }

  @Override
  public void close() {
    if (!closed) {
      closed = true;
      room.addAndGet(reserved);
      bytes.release();
    }
  }
}
