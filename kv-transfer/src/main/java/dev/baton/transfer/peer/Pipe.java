package dev.baton.transfer.peer;

import java.io.EOFException;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.time.Duration;

/**
 * Small messages and bulk bytes on a blocking socket. What was put is sent before any wait for
 * input. One thread uses it, and any may close it. Its waits end with the session's lifeline.
 */
public final class Pipe implements AutoCloseable {
  /** The most that is put between two flushes, or taken at once. */
  public static final int BUFFER_BYTES = 32 << 10;

  private final Connection connection;
  private final ByteBuffer in = ByteBuffer.allocate(BUFFER_BYTES).flip();
  private final ByteBuffer out = ByteBuffer.allocate(BUFFER_BYTES);

  private Pipe(Connection connection) {
    this.connection = connection;
  }

  /** One for KV waits for the cipher, or its probe would report a rate that does not last. */
  static Pipe open(Connection connection, Purpose purpose) throws IOException {
    connection.setTimeout(Duration.ZERO);
    if (connection.isEncrypted() && purpose == Purpose.RING_AND_BYTES) {
      CipherWarmUp.start().join();
    }
    return new Pipe(connection);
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
    Connections.hangUp(connection.socket());
  }

  private void drain(ByteBuffer bytes) throws IOException {
    while (bytes.hasRemaining()) {
      connection.bytes().write(bytes);
    }
  }

  private void readSome(ByteBuffer target) throws IOException {
    if (connection.bytes().read(target) < 0) {
      throw new EOFException("the peer hung up");
    }
  }
}
