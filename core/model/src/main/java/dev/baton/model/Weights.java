package dev.baton.model;

import dev.baton.model.block.Model;
import dev.baton.model.family.Architecture;
import java.lang.foreign.Arena;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A model with its tensors in their open files. Any thread may read them until this is closed, and
 * gets either the bytes that {@link #digest} covers or a {@link ModelException} that names the
 * file.
 */
public final class Weights implements AutoCloseable {
  private record Piece(StoredBytes tensor, int index) {
    long checksum() {
      return tensor.checksum(index);
    }
  }

  private final Arena arena;
  private final Model model;
  private final List<Tensor> tensors;
  private @Nullable String digest;

  Weights(Arena arena, Model model, Checkpoint checkpoint) {
    this.arena = arena;
    this.model = model;
    tensors = checkpoint.claimedTensors();
  }

  static Weights open(Function<Arena, TensorStore> store, Architecture architecture) {
    return inNewArena(arena -> {
      Checkpoint checkpoint = new Checkpoint(store.apply(arena));
      return new Weights(arena, architecture.build(checkpoint), checkpoint);
    });
  }

  @SuppressWarnings("MustBeClosedChecker") // The result owns the arena.
  static <T> T inNewArena(Function<Arena, T> open) {
    Arena arena = Arena.ofShared();
    try {
      return open.apply(arena);
    } catch (RuntimeException e) {
      arena.close();
      throw e;
    }
  }

  public Model model() {
    return model;
  }

  /** Copies the tensors into memory, unless they are there. The files no longer matter then. */
  public synchronized void loadInto(Tensor.Allocator allocator) {
    Tensor.load(tensors, allocator, arena);
  }

  /** The size of all tensors in use, a tied one counted once. */
  public long bytes() {
    return tensors.stream().mapToLong(Tensor::bytes).sum();
  }

  /** What a pass of one token reads: all but the experts that it does not choose. */
  public long bytesPerToken() {
    return bytes() - model.mixtures().mapToLong(it -> it.bytes() - it.chosenBytes()).sum();
  }

  /** Whether they are made up. */
  public boolean areRandom() {
    return tensors.getFirst().random().isPresent();
  }

  /**
   * Covers every byte in use and every setting of every block, but not RoPE, sharding or the path.
   * It is a CRC of each piece, folded with SHA-256, and guards against mistakes, not forgery.
   * Pieces that have been loaded are not read again.
   */
  public synchronized String digest() {
    if (digest == null) {
      Sha256 hash = new Sha256();
      hash.add(model.describeBlocks());
      if (!areRandom()) {
        List<Piece> pieces =
            tensors.stream()
                .map(Tensor::stored)
                .flatMap(stored -> stored.pieces().mapToObj(index -> new Piece(stored, index)))
                .toList();
        Parallel.forEach(pieces, Piece::checksum);
        pieces.forEach(piece -> hash.add(piece.checksum()));
      }
      digest = (areRandom() ? "dummy " : "") + hash.hex();
    }
    return digest;
  }

  @Override
  public void close() {
    if (arena.scope().isAlive()) {
      arena.close();
    }
  }
}
