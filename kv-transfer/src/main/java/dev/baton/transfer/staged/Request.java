package dev.baton.transfer.staged;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;

/** Asks an owner for one piece. The answers are the bare bytes, in the order of the requests. */
record Request(long offset, long bytes) {
  private static final int WIRE_BYTES = 2 * Long.BYTES;

  static Request read(SocketChannel channel) throws IOException {
    ByteBuffer wire = ByteBuffer.allocate(WIRE_BYTES);
    Stage.fill(wire, channel);
    return new Request(wire.getLong(0), wire.getLong(Long.BYTES));
  }

  void write(SocketChannel channel) throws IOException {
    Stage.drain(ByteBuffer.allocate(WIRE_BYTES).putLong(offset).putLong(bytes).flip(), channel);
  }

  boolean fits(long memoryBytes) {
    return offset >= 0 && bytes > 0 && bytes <= Stage.BYTES && bytes <= memoryBytes - offset;
  }
}
