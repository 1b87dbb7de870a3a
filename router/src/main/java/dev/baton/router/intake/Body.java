package dev.baton.router.intake;

import dev.baton.router.memory.Room;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import java.util.concurrent.CancellationException;

/** A request's whole body, and the room that it takes until it is closed. Thread-safe. */
public final class Body implements AutoCloseable {
  private final ByteBuf bytes;
  private final Room.Claim claim;
  private final int size;
  private boolean closed;

  public Body(ByteBuf bytes, Room.Claim claim) {
    this.bytes = bytes;
    this.claim = claim;
    this.size = bytes.readableBytes();
  }

  /** Valid until it is closed. */
  public ByteBuf buffer() {
    return bytes;
  }

  int size() {
    return size;
  }

  /** Valid for ever, and a copy only where the buffer is not this very array. */
  synchronized byte[] array() {
    if (closed) {
      throw new CancellationException();
    }
    return ByteBufUtil.getBytes(bytes, 0, size, false);
  }

  @Override
  public void close() {
    synchronized (this) {
      if (closed) {
        return;
      }
      closed = true;
      bytes.release();
    }
    claim.close();
  }
}
