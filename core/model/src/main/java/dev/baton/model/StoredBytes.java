package dev.baton.model;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.stream.IntStream;
import java.util.zip.CRC32C;

/**
 * One tensor's bytes in its file, read in pieces. The first read of a piece fixes its checksum,
 * which is taken from the reader's own copy, and a later read must match it. So the digest
 * describes exactly the bytes that every reader got. Any thread may use it.
 */
final class StoredBytes implements TensorSource {
  private final TensorFile file;
  private final long start;
  private final long size;

  /** By piece, and null until it is first read. */
  private final AtomicReferenceArray<Long> checksums;

  StoredBytes(TensorFile file, long start, long size) {
    this.file = file;
    this.start = start;
    this.size = size;
    checksums = new AtomicReferenceArray<>(pieces(size));
  }

  IntStream pieces() {
    return IntStream.range(0, checksums.length());
  }

  /** Reads whole pieces, on all cores. */
  @Override
  public void read(long offset, MemorySegment target) {
    long end = Objects.checkFromIndexSize(offset, target.byteSize(), size) + target.byteSize();
    if (offset % Tensor.PIECE_BYTES != 0 || (end != size && end % Tensor.PIECE_BYTES != 0)) {
      throw new IllegalArgumentException("a tensor is read in whole pieces");
    }
    Parallel.forEach(
        IntStream.range(pieces(offset), pieces(end)).boxed().toList(),
        piece -> readPiece(piece, target.asSlice(offsetOf(piece) - offset, sizeOf(piece))));
  }

  /** Reads the piece only if nothing has. */
  long checksum(int piece) {
    if (checksums.get(piece) == null) {
      try (Arena arena = Arena.ofConfined()) {
        readPiece(piece, arena.allocate(sizeOf(piece)));
      }
    }
    return checksums.get(piece);
  }

  private void readPiece(int piece, MemorySegment target) {
    ByteBuffer bytes = target.asByteBuffer();
    file.read(start + offsetOf(piece), bytes);
    CRC32C crc = new CRC32C();
    crc.update(bytes.rewind());
    Long first = checksums.compareAndExchange(piece, null, crc.getValue());
    if (first != null && first != crc.getValue()) {
      throw file.stamp().changed();
    }
  }

  private long sizeOf(int piece) {
    return Math.min(Tensor.PIECE_BYTES, size - offsetOf(piece));
  }

  private static long offsetOf(int piece) {
    return piece * Tensor.PIECE_BYTES;
  }

  private static int pieces(long bytes) {
    return Math.toIntExact(Math.ceilDiv(bytes, Tensor.PIECE_BYTES));
  }
}
