package dev.baton.engine.gpu;

import dev.baton.engine.gpu.Slab.Span;
import dev.baton.model.DType;
import dev.baton.model.Tensor;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * Elements [first, first + count) of a tensor, and their place on the device.
 *
 * @param type that they have there
 */
record Upload(Tensor tensor, long first, long count, DType type, Span target) {
  /** The whole tensor. */
  static Upload of(Tensor tensor, DType type, Span target) {
    return new Upload(tensor, 0, elementsOf(tensor), type, target);
  }

  static long elementsOf(Tensor tensor) {
    return (long) tensor.rows() * tensor.columns();
  }

  /** On the device. */
  long bytes() {
    return count * type.bytes();
  }

  /** In the units in which tensors are read. */
  Stream<Upload> pieces() {
    long step = Tensor.PIECE_BYTES / tensor.type().bytes();
    return LongStream.iterate(0, at -> at < count, at -> at + step)
        .mapToObj(at -> part(at, Math.min(step, count - at)));
  }

  /** Fills the host's memory with what the device is to get. */
  void read(MemorySegment host) {
    DType stored = tensor.type();
    if (stored == type) {
      tensor.read(first * stored.bytes(), host);
      return;
    }
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment elements = arena.allocate(count * stored.bytes());
      tensor.read(first * stored.bytes(), elements);
      for (long i = 0; i < count; i++) {
        type.set(host, i, stored.get(elements, i));
      }
    }
  }

  private Upload part(long from, long length) {
    Span place = new Span(target.slab(), target.offset() + from * type.bytes());
    return new Upload(tensor, first + from, length, type, place);
  }
}
