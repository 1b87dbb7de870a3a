package dev.baton.engine.gpu;

import dev.baton.device.Stream;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** Writes arrays of kernels' structs one after another, to be copied to the GPU as one. */
final class Structs {
  /** Where one will lie on the GPU. */
  record Array(long address, int length) {}

  private final MemorySegment staging;
  private final ByteBuffer out;
  private final Slab.Span target;

  Structs(MemorySegment staging, Slab.Span target) {
    this.staging = staging;
    this.out = staging.asByteBuffer().order(ByteOrder.nativeOrder());
    this.target = target;
  }

  <T> Array array(List<T> elements, BiConsumer<T, ByteBuffer> put) {
    Array array = new Array(target.address() + out.position(), elements.size());
    elements.forEach(element -> put.accept(element, out));
    return array;
  }

  /** {@code put} writes {@code length} elements. */
  Array array(int length, Consumer<ByteBuffer> put) {
    Array array = new Array(target.address() + out.position(), length);
    put.accept(out);
    return array;
  }

  /** The first {@code length} of them. */
  Array ints(int[] values, int length) {
    return bulk(MemorySegment.ofArray(values).asSlice(0, (long) length * Integer.BYTES), length);
  }

  Array longs(long[] values) {
    return bulk(MemorySegment.ofArray(values), values.length);
  }

  private Array bulk(MemorySegment bytes, int length) {
    Array array = new Array(target.address() + out.position(), length);
    MemorySegment.copy(bytes, 0, staging, out.position(), bytes.byteSize());
    out.position(out.position() + (int) bytes.byteSize());
    return array;
  }

  /** The next array may hold doubles. */
  void align() {
    out.position(Math.ceilDiv(out.position(), Double.BYTES) * Double.BYTES);
  }

  void upload(Stream stream) {
    stream.upload(staging.asSlice(0, out.position()), target.buffer(), target.offset());
  }
}
