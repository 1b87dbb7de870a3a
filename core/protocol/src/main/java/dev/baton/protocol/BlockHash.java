package dev.baton.protocol;

import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Names a full block by its tokens and all those before it. It is 128 bits of SHA-256, because a
 * prompt crafted to collide would be answered from someone else's KV.
 */
public record BlockHash(long high, long low) {
  /** What the first block follows. */
  public static final BlockHash ROOT = new BlockHash(0, 0);

  /** What the first block follows under a cache salt, if there is one. */
  public static BlockHash root(@Nullable String salt) {
    // No token is negative, so no salt stands for a prefix of some unsalted prompt.
    return salt == null
        ? ROOT
        : ROOT.followedBy(salt.chars().map(unit -> ~unit).toArray(), 0, salt.length());
  }

  /** The hash of each full block of {@code tokens}, in order. */
  public static List<BlockHash> chain(int[] tokens, int blockSize) {
    List<BlockHash> hashes = new ArrayList<>();
    BlockHash last = ROOT;
    for (int from = 0; from + blockSize <= tokens.length; from += blockSize) {
      last = last.followedBy(tokens, from, blockSize);
      hashes.add(last);
    }
    return hashes;
  }

  /** What a {@link CacheEvent} calls a cache group's part of this block. */
  public BlockHash inGroup(int group) {
    return new BlockHash(highInGroup(high, group), low);
  }

  /** The same, for those who keep only half of a hash. */
  public static long highInGroup(long high, int group) {
    return high + group * 0x9e3779b97f4a7c15L;
  }

  /** The hash of the block that follows this one and holds [from, from + count) of the tokens. */
  public BlockHash followedBy(int[] tokens, int from, int count) {
    ByteBuffer input = ByteBuffer.allocate(2 * Long.BYTES + count * Integer.BYTES);
    input.putLong(high).putLong(low).asIntBuffer().put(tokens, from, count);
    try {
      ByteBuffer digest =
          ByteBuffer.wrap(MessageDigest.getInstance("SHA-256").digest(input.array()));
      return new BlockHash(digest.getLong(), digest.getLong());
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError("every JVM has SHA-256", e);
    }
  }
}
