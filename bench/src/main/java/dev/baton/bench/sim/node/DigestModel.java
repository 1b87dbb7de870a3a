package dev.baton.bench.sim.node;

import dev.baton.engine.backend.Backend;
import dev.baton.engine.backend.Draw;
import dev.baton.engine.backend.KvLayout;
import dev.baton.engine.backend.KvRegion;
import dev.baton.engine.backend.Slice;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A model whose KV is one number a block: the digest of every token up to the last that the block
 * holds. A pass goes on from the digest that it finds in the pool, so wrong KV gives wrong tokens.
 */
public final class DigestModel implements Backend {
  /** The digest of no tokens. */
  public static final long EMPTY = 1;

  private final KvLayout layout;
  private final int vocabulary;
  private final long[] cells;
  private final Consumer<List<Slice>> onPass;

  /** Where guesses are made, the digest after each position, so that a pass can go back to it. */
  private final long @Nullable [] slots;

  DigestModel(KvLayout layout, int vocabulary, boolean speculates, Consumer<List<Slice>> onPass) {
    this.layout = layout;
    this.vocabulary = vocabulary;
    this.onPass = onPass;
    cells = new long[layout.blocks()];
    slots = speculates ? new long[layout.blocks() * layout.blockSize()] : null;
  }

  /** What {@code digest} becomes after tokens [from, to). */
  public static long extend(long digest, int[] tokens, int from, int to) {
    long next = digest;
    for (int position = from; position < to; position++) {
      next = Long.rotateLeft((next + tokens[position]) * 0x9e3779b97f4a7c15L, 31) + 1;
    }
    return next;
  }

  public static int nextToken(long digest, Draw draw, int vocabulary) {
    return new SplittableRandom(digest ^ Double.doubleToLongBits(draw.uniform()))
        .nextInt(vocabulary);
  }

  public long read(int block) {
    return cells[block];
  }

  /** The digest that a pass finds for the tokens before {@code position}. */
  public long readBefore(int position, int[] blocks) {
    if (position == 0) {
      return EMPTY;
    }
    int size = layout.blockSize();
    int block = blocks[(position - 1) / size];
    return slots == null ? cells[block] : slots[block * size + (position - 1) % size];
  }

  void write(int block, long digest) {
    write(block, 0, digest);
  }

  private void write(int block, int fromSlot, long digest) {
    cells[block] = digest;
    if (slots != null) {
      Arrays.fill(
          slots, block * layout.blockSize() + fromSlot, (block + 1) * layout.blockSize(), digest);
    }
  }

  @Override
  public KvLayout layout() {
    return layout;
  }

  @Override
  public int[] run(List<Slice> batch) {
    onPass.accept(batch);
    int[] sampled = new int[batch.size()];
    int rows = 0;
    for (Slice slice : batch) {
      long digest = compute(slice);
      if (slice.draw() != null) {
        sampled[rows++] = nextToken(digest, slice.draw(), vocabulary);
      }
    }
    return Arrays.copyOf(sampled, rows);
  }

  private long compute(Slice slice) {
    int size = layout.blockSize();
    int from = slice.from();
    long digest = readBefore(from, slice.table(0));
    while (from < slice.to()) {
      int index = from / size;
      int to = Math.min(slice.to(), (index + 1) * size);
      digest = extend(digest, slice.tokens(), from, to);
      write(slice.table(0)[index], from % size, digest);
      from = to;
    }
    return digest;
  }

  @Override
  public List<KvRegion> regions() {
    throw new UnsupportedOperationException("a simulated pool has no address");
  }

  @Override
  public void readLogits(int row, float[] target) {
    throw new UnsupportedOperationException("a simulated model has no logits");
  }

  @Override
  public void close() {}
}
