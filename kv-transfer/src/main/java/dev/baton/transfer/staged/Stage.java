package dev.baton.transfer.staged;

import dev.baton.device.Buffer;
import dev.baton.device.HostBuffer;
import dev.baton.device.Stream;
import java.io.EOFException;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;

/** One connection's staging buffer, between the socket and the memory. One thread uses it. */
final class Stage implements AutoCloseable {
  /** Large enough to hide the cost of a call, and small enough to stay in a core's cache. */
  static final int BYTES = 512 << 10;

  private final Buffer memory;
  private final HostBuffer staging;
  private final Stream stream;

  Stage(Buffer memory) {
    this.memory = memory;
    staging = memory.device().allocateStaging(BYTES);
    try {
      stream = memory.device().newStream();
    } catch (RuntimeException e) {
      staging.close();
      throw e;
    }
  }

  void send(long offset, long bytes, SocketChannel channel) throws IOException {
    MemorySegment slice = staging.segment().asSlice(0, bytes);
    stream.download(memory, offset, slice);
    stream.synchronize();
    drain(slice.asByteBuffer(), channel);
  }

  void receive(SocketChannel channel, long offset, long bytes) throws IOException {
    MemorySegment slice = staging.segment().asSlice(0, bytes);
    fill(slice.asByteBuffer(), channel);
    stream.upload(slice, memory, offset);
    stream.synchronize();
  }

  @Override
  public void close() {
    try (staging) {
      stream.close();
    }
  }

  static void drain(ByteBuffer buffer, SocketChannel channel) throws IOException {
    while (buffer.hasRemaining()) {
      channel.write(buffer);
    }
  }

  static void fill(ByteBuffer buffer, SocketChannel channel) throws IOException {
    while (buffer.hasRemaining()) {
      if (channel.read(buffer) < 0) {
        throw new EOFException("the peer hung up");
      }
    }
  }
}
