package dev.baton.engine.gpu;

import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import dev.baton.device.Device;
import dev.baton.device.HostBuffer;
import dev.baton.device.Precision;
import dev.baton.device.Stream;
import dev.baton.engine.gpu.Slab.Span;
import dev.baton.model.DType;
import dev.baton.model.Tensor;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;

/** Gives tensors their places in a slab, and copies them there once it is allocated. */
final class Uploads {
  private static final long STAGING_BYTES = 8 * Tensor.PIECE_BYTES;

  private final Slab slab;
  private final List<Upload> uploads = new ArrayList<>();

  private record Upload(Tensor tensor, Precision precision, Span span, long offset) {}

  Uploads(Slab slab) {
    this.slab = slab;
  }

  /** Places tensors one after another, with no gap. */
  Span place(Precision precision, List<Tensor> tensors) {
    Span span =
        slab.reserve(tensors.stream().mapToLong(Uploads::elements).sum() * precision.bytes());
    long offset = span.offset();
    for (Tensor tensor : tensors) {
      uploads.add(new Upload(tensor, precision, span, offset));
      offset += elements(tensor) * precision.bytes();
    }
    return span;
  }

  /** The host holds no more of the weights than the staging memory. */
  void run(Device device, Stream stream) {
    try (HostBuffer staging = device.allocateStaging(STAGING_BYTES);
        Arena arena = Arena.ofShared()) {
      MemorySegment stored = arena.allocate(STAGING_BYTES);
      for (Upload upload : uploads) {
        Tensor tensor = upload.tensor();
        int storedWidth = tensor.type().bytes();
        int width = upload.precision().bytes();
        long step = STAGING_BYTES / Math.max(width, storedWidth);
        for (long first = 0; first < elements(tensor); first += step) {
          long count = Math.min(step, elements(tensor) - first);
          MemorySegment piece = staging.segment().asSlice(0, count * width);
          if (upload.precision() == precisionOf(tensor.type())) {
            tensor.read(first * width, piece);
          } else {
            tensor.read(first * storedWidth, stored.asSlice(0, count * storedWidth));
            convert(stored, tensor.type(), piece, upload.precision());
          }
          stream.upload(piece, upload.span().buffer(), upload.offset() + first * width);
          stream.synchronize();
        }
      }
    }
  }

  /** Fills {@code target} with the first elements of {@code source}. */
  private static void convert(
      MemorySegment source, DType type, MemorySegment target, Precision precision) {
    long count = target.byteSize() / precision.bytes();
    for (long i = 0; i < count; i++) {
      float value = element(source, type, i);
      switch (precision) {
        case F32 -> target.setAtIndex(JAVA_FLOAT, i, value);
        case F16 -> target.setAtIndex(JAVA_SHORT, i, Float.floatToFloat16(value));
        case BF16 -> target.setAtIndex(JAVA_SHORT, i, nearestBf16(value));
      }
    }
  }

  private static float element(MemorySegment data, DType type, long index) {
    return switch (type) {
      case F32 -> data.getAtIndex(JAVA_FLOAT_UNALIGNED, index);
      case F16 -> Float.float16ToFloat(data.getAtIndex(JAVA_SHORT_UNALIGNED, index));
      case BF16 -> Float.intBitsToFloat(data.getAtIndex(JAVA_SHORT_UNALIGNED, index) << 16);
    };
  }

  /** Ties go to the even neighbour. */
  private static short nearestBf16(float value) {
    int bits = Float.floatToIntBits(value);
    return (short) ((bits + 0x7fff + ((bits >>> 16) & 1)) >>> 16);
  }

  private static Precision precisionOf(DType type) {
    return switch (type) {
      case F32 -> Precision.F32;
      case F16 -> Precision.F16;
      case BF16 -> Precision.BF16;
    };
  }

  private static long elements(Tensor tensor) {
    return (long) tensor.rows() * tensor.columns();
  }
}
