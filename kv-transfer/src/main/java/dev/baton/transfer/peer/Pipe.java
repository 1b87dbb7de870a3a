package dev.baton.transfer.peer;

import java.io.EOFException;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;

/**
 * Small messages and bulk bytes on a blocking socket. What was put is sent before any wait for
 * input. One thread uses it, and any may close it. Its waits end with the session's lifeline.
 */
public final class Pipe implements AutoCloseable {
  /** The most that is put between two flushes, or taken at once. */
  public static final int BUFFER_BYTES = 32 << 10;

  private final SocketChannel channel;
  private final ByteBuffer in = ByteBuffer.allocate(BUFFER_BYTES).flip();
  private final ByteBuffer out = ByteBuffer.allocate(BUFFER_BYTES);

  Pipe(SocketChannel channel) {
    this.channel = channel;
  }

  public ByteBuffer put() {
    return out;
  }

  public void flush() throws IOException {
    drain(out.flip());
    out.clear();
  }

  /** A buffer that holds at least this many bytes of input, which the caller must get. */
  public ByteBuffer take(int bytes) throws IOException {
    while (in.remaining() < bytes) {
      flush();
      readSome(in.compact());
      in.flip();
    }
    return in;
  }

  public void send(MemorySegment bytes) throws IOException {
    flush();
    drain(bytes.asByteBuffer());
  }

  public void receive(MemorySegment target) throws IOException {
    flush();
    ByteBuffer rest = target.asByteBuffer();
    int early = Math.min(in.remaining(), rest.remaining());
    rest.put(in.slice(in.position(), early));
    in.position(in.position() + early);
    while (rest.hasRemaining()) {
      readSome(rest);
    }
  }

  @Override
  public void close() {
    Connections.hangUp(channel);
  }

  private void drain(ByteBuffer bytes) throws IOException {
    while (bytes.hasRemaining()) {
      channel.write(bytes);
    }
  }

  private void readSome(ByteBuffer target) throws IOException {
    if (channel.read(target) < 0) {
      throw new EOFException("the peer hung up");
    }
  }
}
