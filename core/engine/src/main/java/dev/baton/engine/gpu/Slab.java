package dev.baton.engine.gpu;

import dev.baton.device.Buffer;
import dev.baton.device.Device;
import dev.baton.device.Multiplier;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One allocation that is laid out before it is made, so that what a model needs is known exactly
 * before any of the GPU's memory is taken.
 */
final class Slab {
  private long next;
  private long bytes;
  private @Nullable Buffer buffer;

  /** A part of a slab. It has an address once the slab is allocated. */
  record Span(Slab slab, long offset) {
    Buffer buffer() {
      return Objects.requireNonNull(slab.buffer, "the slab is not allocated");
    }

    long address() {
      return buffer().address() + offset;
    }

    /** The null pointer if there is no span. */
    static long addressOf(@Nullable Span span) {
      return span == null ? 0 : span.address();
    }
  }

  Span reserve(long size) {
    Span span = new Span(this, next);
    next += Math.ceilDiv(size, Multiplier.ALIGNMENT) * Multiplier.ALIGNMENT;
    bytes = Math.max(bytes, next);
    return span;
  }

  /** Later spans lie over the earlier ones. */
  void rewind() {
    next = 0;
  }

  long bytes() {
    return bytes;
  }

  /** The caller owns the buffer. */
  Buffer allocate(Device device) {
    buffer = device.allocate(bytes);
    return buffer;
  }
}
