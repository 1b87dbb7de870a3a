package dev.baton.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.LinkedHashMap;
import java.util.SequencedMap;
import org.jspecify.annotations.Nullable;

/**
 * The native tokenizer's results for the {@linkplain Pieces pieces} of recent long texts. A text is
 * cut from its start, so a conversation's next turn has the same pieces but for the last.
 *
 * <p>An entry is the result of a pure function under the SHA-256 of its whole input, so the cache
 * cannot change an id. It evicts the least recently used. Thread-safe.
 */
public final class PieceCache {
  /** A key and its place in the map. */
  private static final int ENTRY_BYTES = 256;

  /** The entries of one cache salt. The time that a text takes tells nothing of other salts'. */
  public record Partition(PieceCache cache, @Nullable String salt) {
    public static final Partition NONE = new Partition(new PieceCache(0), null);

    Encoding locate(NativeTokenizer tokenizer, String piece) {
      return cache.locate(new Key(tokenizer, digest(salt), digest(piece)), piece);
    }
  }

  private record Key(NativeTokenizer tokenizer, ByteBuffer salt, ByteBuffer piece) {}

  private final SequencedMap<Key, Encoding> entries = new LinkedHashMap<>(16, 0.75f, true);
  private final long maxBytes;
  private long bytes;
  private long misses;

  public PieceCache(long maxBytes) {
    this.maxBytes = maxBytes;
  }

  /** How many pieces have had to be tokenized. */
  synchronized long misses() {
    return misses;
  }

  private Encoding locate(Key key, String piece) {
    Encoding encoding = get(key);
    if (encoding == null) {
      encoding = key.tokenizer().locate(piece);
      put(key, encoding);
    }
    return encoding;
  }

  private synchronized @Nullable Encoding get(Key key) {
    return entries.get(key);
  }

  private synchronized void put(Key key, Encoding encoding) {
    misses++;
    if (entries.put(key, encoding) == null) {
      bytes += ENTRY_BYTES + encoding.heapBytes();
    }
    while (bytes > maxBytes) {
      bytes -= ENTRY_BYTES + entries.pollFirstEntry().getValue().heapBytes();
    }
  }

  private static ByteBuffer digest(@Nullable String text) {
    if (text == null) {
      return ByteBuffer.allocate(0);
    }
    try {
      byte[] utf8 = Characters.wellFormed(text).getBytes(UTF_8);
      return ByteBuffer.wrap(MessageDigest.getInstance("SHA-256").digest(utf8));
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError("every JVM has SHA-256", e);
    }
  }
}
