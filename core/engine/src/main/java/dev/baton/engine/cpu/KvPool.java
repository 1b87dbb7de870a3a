package dev.baton.engine.cpu;

import dev.baton.device.Buffer;
import dev.baton.device.Device;
import dev.baton.engine.backend.BackendSettings;
import dev.baton.engine.backend.KvGroup;
import dev.baton.engine.backend.KvLayout;
import dev.baton.engine.backend.KvRegion;
import dev.baton.engine.backend.PoolSizes;
import dev.baton.model.block.CacheGroup;
import dev.baton.model.block.CacheSpec;
import java.util.List;

/**
 * One stage's part of a cache group's pool. A block is bfloat16 in the order [layer][KV head][keys,
 * values]. Keys are [dimension][token] and values [token][dimension], so attention never sums
 * across lanes.
 */
final class KvPool implements AutoCloseable {
  private static final String TYPE = "bf16/cpu";
  private static final long DEFAULT_BYTES = 1L << 30;

  /** How much of the host's memory a default pool may take to hold one longest sequence. */
  private static final double GREATEST_SHARE = 0.25;

  /** Attention loads pairs of vectors, and drops the lanes that lie past the end of a row. */
  private static final int OVERREAD_BYTES = 64;

  private final int group;
  private final CacheGroup layers;
  private final int blockSize;
  private final long blockBytes;
  private final Buffer buffer;
  private final long address;
  private final int kvHeads;
  private final int headDim;
  private final long halfBytes;

  /**
   * @param group its number in the layout
   * @param layers those of the group that the stage has
   * @param extraBytes of the caller's own, at the end of each block
   */
  KvPool(Device host, KvLayout layout, int group, CacheGroup layers, long extraBytes) {
    this.group = group;
    this.layers = layers;
    blockSize = layout.blockSize();
    blockBytes = layers.blockBytes(blockSize) + extraBytes;
    kvHeads = layers.spec().kvHeads();
    headDim = layers.spec().headDim();
    halfBytes = 2L * blockSize * headDim;
    int slack = headDim % (2 * Lanes.LANES) == 0 ? 0 : OVERREAD_BYTES;
    buffer = host.allocate(layout.groups().get(group).blocks() * blockBytes + slack);
    address = buffer.address();
  }

  static KvLayout layout(List<CacheGroup> groups, BackendSettings settings, long hostBytes) {
    PoolSizes sizes = new PoolSizes(KvGroup.allUnsized(groups, settings.blockSize()), settings);
    long bytes =
        Math.min(
            Math.max(DEFAULT_BYTES, sizes.bytesForLongest()), (long) (hostBytes * GREATEST_SHARE));
    return new KvLayout(TYPE, settings.blockSize(), sizes.within(bytes, Integer.MAX_VALUE));
  }

  int group() {
    return group;
  }

  CacheSpec spec() {
    return layers.spec();
  }

  int blockSize() {
    return blockSize;
  }

  KvRegion region(String holds) {
    return new KvRegion(holds, group, buffer, blockBytes);
  }

  /** Where in a block one of the model's layers stands. */
  int slotOf(int layer) {
    return layers.layers().indexOf(layer);
  }

  long keys(int block, int slot, int head) {
    return address + block * blockBytes + (slot * kvHeads + head) * 2L * halfBytes;
  }

  long values(int block, int slot, int head) {
    return keys(block, slot, head) + halfBytes;
  }

  /** The address of a block's extra bytes. */
  long extra(int block) {
    return keys(block, layers.layers().size(), 0);
  }

  /** Stores one position's keys and values, given as floats, head after head. */
  void store(int[] table, int position, int slot, long keys, long values) {
    int block = table[position / blockSize];
    int token = position % blockSize;
    for (int head = 0; head < kvHeads; head++) {
      long keysOfHead = keys(block, slot, head);
      long valuesOfHead = values(block, slot, head);
      for (int i = 0; i < headDim; i++) {
        Raw.setBf16(keysOfHead, i * blockSize + token, Raw.get(keys, head * headDim + i));
        Raw.setBf16(valuesOfHead, token * headDim + i, Raw.get(values, head * headDim + i));
      }
    }
  }

  @Override
  public void close() {
    buffer.close();
  }
}
