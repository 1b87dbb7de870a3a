package dev.baton.routing.index;

import dev.baton.protocol.BlockHash;
import dev.baton.protocol.Generation;
import java.nio.ByteBuffer;
import java.util.zip.CRC32C;

/** The full blocks of a prompt that a node could reuse, named as nodes name them. Immutable. */
public final class PromptHashes {
  public static final PromptHashes NONE = new PromptHashes(new long[0], 1);

  /** About what a token of English text takes. */
  public static final int BYTES_PER_TOKEN = 4;

  /** The tokens that a block of text is taken for. */
  public static final int TEXT_BLOCK_TOKENS = 128;

  private static final int TEXT_BLOCK_BYTES = TEXT_BLOCK_TOKENS * BYTES_PER_TOKEN;

  private final long[] keys;
  private final int blockSize;

  private PromptHashes(long[] keys, int blockSize) {
    this.keys = keys;
    this.blockSize = blockSize;
  }

  /** The last token is always computed, for its logits, and so is all of a prompt being scored. */
  public static PromptHashes of(Generation request, int blockSize) {
    if (request.promptLogprobs() != null) {
      return NONE;
    }
    long[] keys = new long[(request.tokens().length - 1) / blockSize];
    BlockHash last = BlockHash.root(request.cacheSalt());
    for (int block = 0; block < keys.length; block++) {
      last = last.followedBy(request.tokens(), block * blockSize, blockSize);
      keys[block] = KeySet.keyOf(last);
    }
    return new PromptHashes(keys, blockSize);
  }

  /**
   * The same for a prompt that is never tokenized here, from its bytes. A collision can only
   * misplace a request, so a checksum serves.
   *
   * @param root stands for all else that decides whether two prompts share their KV
   */
  public static PromptHashes ofText(long root, ByteBuffer text) {
    long[] keys = new long[text.remaining() / TEXT_BLOCK_BYTES];
    ByteBuffer window = text.duplicate();
    CRC32C checksum = new CRC32C();
    long last = root;
    for (int block = 0; block < keys.length; block++) {
      checksum.reset();
      checksum.update(window.limit(window.position() + TEXT_BLOCK_BYTES));
      last = (Long.rotateLeft(last, 29) ^ checksum.getValue()) * 0x9E3779B97F4A7C15L + 1;
      keys[block] = KeySet.keyOf(last);
    }
    return new PromptHashes(keys, TEXT_BLOCK_TOKENS);
  }

  public int blocks() {
    return keys.length;
  }

  public int blockSize() {
    return blockSize;
  }

  /** Stands for the block and all before it. */
  public long key(int block) {
    return keys[block];
  }
}
