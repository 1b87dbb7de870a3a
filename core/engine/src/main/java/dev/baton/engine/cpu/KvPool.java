package dev.baton.engine.cpu;

import dev.baton.device.Buffer;
import dev.baton.device.Device;
import dev.baton.device.HostBuffer;
import dev.baton.engine.backend.BackendSettings;
import dev.baton.engine.backend.KvLayout;
import dev.baton.model.ModelConfig;

/**
 * The pool's memory. A block is bfloat16 in the order [layer][KV head][keys, values]. Keys are
 * [dimension][token] and values [token][dimension], so attention never sums across lanes.
 */
final class KvPool implements AutoCloseable {
  private static final String TYPE = "bf16/cpu";
  private static final long DEFAULT_BYTES = 1L << 30;

  /** How much of the host's memory a default pool may take to hold one longest sequence. */
  private static final double GREATEST_SHARE = 0.25;

  /** Attention loads pairs of vectors, and drops the lanes that lie past the end of a row. */
  private static final int OVERREAD_BYTES = 64;

  private final KvLayout layout;
  private final HostBuffer buffer;
  private final long address;
  private final int kvHeads;
  private final int headDim;
  private final int blockSize;
  private final long halfBytes;

  KvPool(ModelConfig config, Device host, BackendSettings settings) {
    this(config, host, layout(config, settings, host.totalBytes()), config.layers());
  }

  /** The part of a whole pool that so many of the model's layers take. They count from 0 here. */
  KvPool(ModelConfig config, Device host, KvLayout whole, int layers) {
    long blockBytes = whole.blockBytes() / config.layers() * layers;
    layout = new KvLayout(TYPE, whole.blockSize(), blockBytes, whole.blocks());
    kvHeads = config.kvHeads();
    headDim = config.headDim();
    blockSize = whole.blockSize();
    halfBytes = 2L * blockSize * headDim;
    int slack = headDim % (2 * Lanes.LANES) == 0 ? 0 : OVERREAD_BYTES;
    buffer = (HostBuffer) host.allocate(layout.blocks() * layout.blockBytes() + slack);
    address = buffer.address();
  }

  static KvLayout layout(ModelConfig config, BackendSettings settings, long hostBytes) {
    int blockSize = settings.blockSize();
    long blockBytes = 4L * config.layers() * config.kvHeads() * config.headDim() * blockSize;
    long longest = Math.ceilDiv(settings.maxModelLength(), blockSize) * blockBytes;
    long bytes = Math.min(Math.max(DEFAULT_BYTES, longest), (long) (hostBytes * GREATEST_SHARE));
    Integer asked = settings.kvBlocks();
    int blocks = asked != null ? asked : Math.clamp(bytes / blockBytes, 1, Integer.MAX_VALUE);
    return new KvLayout(TYPE, blockSize, blockBytes, blocks);
  }

  KvLayout layout() {
    return layout;
  }

  Buffer buffer() {
    return buffer;
  }

  long keys(int block, int layer, int head) {
    return address + block * layout.blockBytes() + (layer * kvHeads + head) * 2L * halfBytes;
  }

  long values(int block, int layer, int head) {
    return keys(block, layer, head) + halfBytes;
  }

  /** Stores one position's key and value for one head, given as floats. */
  void store(int[] blocks, int position, int layer, int head, long key, long value) {
    int block = blocks[position / blockSize];
    int slot = position % blockSize;
    long keys = keys(block, layer, head);
    long values = values(block, layer, head);
    for (int i = 0; i < headDim; i++) {
      Raw.setBf16(keys, i * blockSize + slot, Raw.get(key, i));
      Raw.setBf16(values, slot * headDim + i, Raw.get(value, i));
    }
  }

  @Override
  public void close() {
    buffer.close();
  }
}
