package dev.baton.model;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.CRC32C;

/**
 * Tells models apart at the speed of memory: a CRC of each piece, on all cores, folded with
 * SHA-256. It guards against mistakes, not forgery.
 */
final class WeightsDigest {
  private static final long PIECE_BYTES = 4 << 20;
  private static final int COPY_BYTES = 32 << 10;

  private WeightsDigest() {}

  static String of(ModelConfig config, List<Tensor> tensors) {
    Sha256 digest = new Sha256();
    List.of(
            config.architecture(),
            config.layers(),
            config.hiddenSize(),
            config.intermediateSize(),
            config.heads(),
            config.kvHeads(),
            config.headDim(),
            config.vocabSize(),
            config.maxPositions(),
            config.normEpsilon())
        .forEach(digest::add);
    List<MemorySegment> pieces = new ArrayList<>();
    for (Tensor tensor : tensors) {
      List.of(tensor.type(), tensor.rows(), tensor.columns()).forEach(digest::add);
      long size = tensor.data().byteSize();
      for (long at = 0; at < size; at += PIECE_BYTES) {
        pieces.add(tensor.data().asSlice(at, Math.min(PIECE_BYTES, size - at)));
      }
    }
    pieces.parallelStream().map(WeightsDigest::crc).toList().forEach(digest::add);
    return digest.hex();
  }

  private static long crc(MemorySegment piece) {
    // Copied through the cache: a fault in a mapped file is then an error, and not a JVM crash.
    byte[] copy = new byte[COPY_BYTES];
    CRC32C crc = new CRC32C();
    for (long at = 0; at < piece.byteSize(); at += COPY_BYTES) {
      int length = (int) Math.min(COPY_BYTES, piece.byteSize() - at);
      MemorySegment.copy(piece, ValueLayout.JAVA_BYTE, at, copy, 0, length);
      crc.update(copy, 0, length);
    }
    return crc.getValue();
  }
}
