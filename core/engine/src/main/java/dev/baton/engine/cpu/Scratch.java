package dev.baton.engine.cpu;

import dev.baton.device.Buffer;
import dev.baton.device.Device;
import dev.baton.device.HostBuffer;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.List;

/** Owns a back end's working memory, which is outside the Java heap and allocated at start-up. */
final class Scratch implements AutoCloseable {
  private static final int PADDING_FLOATS = 32;
  private static final int PAGE_BYTES = 4096;

  private final Device host;
  private final List<HostBuffer> buffers = new ArrayList<>();

  Scratch(Device host) {
    this.host = host;
  }

  /** With undefined content, so that only the pages in use become resident. */
  Matrix untouched(int rows, int columns) {
    long stride = 4L * PADDING_FLOATS * Math.ceilDiv(columns, PADDING_FLOATS);
    if (stride % (PAGE_BYTES / 2) == 0) {
      stride += 4 * PADDING_FLOATS; // or all rows would compete for the same cache sets
    }
    HostBuffer buffer = host.allocateStaging(rows * stride);
    buffers.add(buffer);
    return new Matrix(buffer.address(), columns, stride);
  }

  /** For rows that kernels take as whole vectors, so that the padding holds ordinary numbers. */
  Matrix zeroed(int rows, int columns) {
    Matrix matrix = untouched(rows, columns);
    buffers.getLast().segment().fill((byte) 0);
    return matrix;
  }

  /** The address of a copy. */
  long floats(float[] values) {
    long address = zeroed(1, values.length).address();
    MemorySegment.copy(values, 0, Raw.MEMORY, ValueLayout.JAVA_FLOAT, address, values.length);
    return address;
  }

  /** The memory that one of these matrices starts. */
  Buffer bufferOf(Matrix matrix) {
    return buffers.stream().filter(b -> b.address() == matrix.address()).findAny().orElseThrow();
  }

  @Override
  public void close() {
    buffers.forEach(HostBuffer::close);
    buffers.clear();
  }
}
