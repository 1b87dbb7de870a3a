package dev.baton.model;

import java.util.ArrayList;
import java.util.List;

/**
 * Tells models apart at the speed of memory: a CRC of each piece, on all cores, folded with
 * SHA-256. It guards against mistakes, not forgery.
 */
final class WeightsDigest {
  private record Piece(StoredBytes tensor, int index) {
    long checksum() {
      return tensor.checksum(index);
    }
  }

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
    List<Piece> pieces = new ArrayList<>();
    for (Tensor tensor : tensors) {
      List.of(tensor.type(), tensor.rows(), tensor.columns()).forEach(digest::add);
      tensor.stored().pieces().forEach(index -> pieces.add(new Piece(tensor.stored(), index)));
    }
    Parallel.forEach(pieces, Piece::checksum);
    pieces.forEach(piece -> digest.add(piece.checksum()));
    return digest.hex();
  }

  /** Whether two tensors of one shape hold the same values, by their checksums. */
  static boolean same(Tensor one, Tensor other) {
    return one.type() == other.type()
        && one.stored()
            .pieces()
            .allMatch(piece -> one.stored().checksum(piece) == other.stored().checksum(piece));
  }
}
