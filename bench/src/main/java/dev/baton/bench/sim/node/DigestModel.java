package dev.baton.bench.sim.node;

import dev.baton.engine.backend.Backend;
import dev.baton.engine.backend.KvGroup;
import dev.baton.engine.backend.KvLayout;
import dev.baton.engine.backend.KvRegion;
import dev.baton.engine.backend.PendingLogits;
import dev.baton.engine.backend.Samples;
import dev.baton.engine.backend.SamplingParams;
import dev.baton.engine.backend.Slice;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A model whose KV is one number a block: the digest of every token up to the last that the block
 * holds. A pass goes on from the digest that it finds in the pool, so wrong KV gives wrong tokens.
 *
 * <p>Each cache group's block is a cell, in the order of {@link KvLayout#offset}. A window must be
 * two tokens at least.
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
    int rows = layout.groups().stream().mapToInt(KvGroup::blocks).max().orElseThrow();
    cells = new long[rows * layout.groups().size()];
    slots = speculates ? new long[cells.length * layout.blockSize()] : null;
  }

  /** What {@code digest} becomes after tokens [from, to). */
  public static long extend(long digest, int[] tokens, int from, int to) {
    long next = digest;
    for (int position = from; position < to; position++) {
      next = Long.rotateLeft((next + tokens[position]) * 0x9e3779b97f4a7c15L, 31) + 1;
    }
    return next;
  }

  public static int nextToken(long digest, SamplingParams draw, int vocabulary) {
    return new SplittableRandom(digest ^ Double.doubleToLongBits(draw.uniform()))
        .nextInt(vocabulary);
  }

  public long read(int group, int block) {
    return read(cell(group, block));
  }

  /** The digest that the slice finds in a group for the tokens before {@code position}. */
  public long readBefore(int position, Slice slice, int group) {
    if (position == 0) {
      return EMPTY;
    }
    int size = layout.blockSize();
    int cell = cell(group, slice.table(group)[(position - 1) / size]);
    return slots == null ? cells[cell] : slots[cell * size + (position - 1) % size];
  }

  /** The cell that starts at this offset. */
  int cellAt(long offset) {
    long rowBytes = layout.blockBytes();
    int cell = cell(0, (int) (offset / rowBytes));
    for (long rest = offset % rowBytes; rest > 0; cell++) {
      rest -= bytesOf(cell);
    }
    return cell;
  }

  long bytesOf(int cell) {
    return layout.groups().get(cell % layout.groups().size()).blockBytes();
  }

  long read(int cell) {
    return cells[cell];
  }

  void write(int cell, long digest) {
    write(cell, 0, digest);
  }

  private void write(int cell, int fromSlot, long digest) {
    cells[cell] = digest;
    if (slots != null) {
      Arrays.fill(
          slots, cell * layout.blockSize() + fromSlot, (cell + 1) * layout.blockSize(), digest);
    }
  }

  private int cell(int group, int block) {
    return block * layout.groups().size() + group;
  }

  @Override
  public KvLayout layout() {
    return layout;
  }

  @Override
  public PendingLogits forward(List<Slice> batch) {
    onPass.accept(batch);
    int[] sampled = new int[batch.size()];
    int rows = 0;
    for (Slice slice : batch) {
      long digest = EMPTY;
      for (int group = 0; group < layout.groups().size(); group++) {
        digest = compute(slice, group);
      }
      if (slice.draw() != null) {
        sampled[rows++] = nextToken(digest, slice.draw(), vocabulary);
      }
    }
    int[] picks = Arrays.copyOf(sampled, rows);
    return _ -> () -> new Samples(picks);
  }

  private long compute(Slice slice, int group) {
    int size = layout.blockSize();
    int from = slice.from();
    long digest = readBefore(from, slice, group);
    while (from < slice.to()) {
      int index = from / size;
      int to = Math.min(slice.to(), (index + 1) * size);
      digest = extend(digest, slice.tokens(), from, to);
      write(cell(group, slice.table(group)[index]), from % size, digest);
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
