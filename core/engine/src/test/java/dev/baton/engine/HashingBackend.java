package dev.baton.engine;

import dev.baton.engine.backend.Backend;
import dev.baton.engine.backend.KvLayout;
import dev.baton.engine.backend.KvRegion;
import dev.baton.engine.backend.Slice;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * A model whose next token is a hash of its whole context, as read back through the block table.
 */
final class HashingBackend implements Backend {
  static final int BLOCK_SIZE = 4;
  static final int VOCABULARY = 1000;

  /** The slice lengths of each pass so far. */
  final List<List<Integer>> passes = new ArrayList<>();

  Runnable duringPass = () -> {};

  private final int[][] slots;

  HashingBackend(int blocks) {
    slots = new int[blocks][BLOCK_SIZE];
  }

  @Override
  public KvLayout layout() {
    return new KvLayout("ints", BLOCK_SIZE, BLOCK_SIZE * Integer.BYTES, slots.length);
  }

  @Override
  public int[] run(List<Slice> batch) {
    passes.add(batch.stream().map(Slice::length).toList());
    duringPass.run();
    for (Slice slice : batch) {
      for (int position = slice.from(); position < slice.to(); position++) {
        block(slice, position)[position % BLOCK_SIZE] = slice.tokens()[position];
      }
    }
    return batch.stream().filter(slice -> slice.draw() != null).mapToInt(this::next).toArray();
  }

  private int next(Slice slice) {
    int context =
        IntStream.range(0, slice.to())
            .map(position -> block(slice, position)[position % BLOCK_SIZE])
            .reduce(1, (hash, token) -> 31 * hash + token);
    return new SplittableRandom(context ^ Double.doubleToLongBits(slice.draw().uniform()))
        .nextInt(VOCABULARY);
  }

  private int[] block(Slice slice, int position) {
    return slots[slice.table(0)[position / BLOCK_SIZE]];
  }

  @Override
  public List<KvRegion> regions() {
    throw new UnsupportedOperationException();
  }

  @Override
  public void readLogits(int row, float[] target) {
    Arrays.fill(target, 0);
  }

  @Override
  public void close() {}
}
