package dev.baton.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Everything that must be equal for one node's KV to be valid on another.
 *
 * @param weights a digest of the tensors and the architecture, however they are laid out in files
 * @param tokenizer a digest of the tokenizer
 * @param kvType the element type and its arrangement within a block
 * @param drafter the kind and digest of a drafter whose state crosses with the KV; null for none
 */
public record Fingerprint(
    int protocolVersion,
    String weights,
    String tokenizer,
    String rope,
    String kvType,
    int blockSize,
    @Nullable String drafter) {

  /** Of a node whose blocks hold the model's KV alone. */
  public Fingerprint(
      int protocolVersion,
      String weights,
      String tokenizer,
      String rope,
      String kvType,
      int blockSize) {
    this(protocolVersion, weights, tokenizer, rope, kvType, blockSize, null);
  }

  /** Eight hex digits that tell one revision of a model from another, on any device. */
  public String digest() {
    return UUID.nameUUIDFromBytes((weights + " " + rope).getBytes(UTF_8))
        .toString()
        .substring(0, 8);
  }

  /**
   * Names each field that differs, and values that a person can read. Empty if the two may pair.
   */
  public List<String> differences(Fingerprint other) {
    return differences(other, digest(), other.digest());
  }

  /** The same, with these names for the two sides' weights. */
  public List<String> differences(Fingerprint other, String name, String othersName) {
    List<String> found = new ArrayList<>();
    compare("protocol version", protocolVersion, other.protocolVersion, found);
    if (!weights.equals(other.weights)) {
      found.add("weights (%s against %s)".formatted(name, othersName));
    }
    if (!tokenizer.equals(other.tokenizer)) {
      found.add("tokenizer");
    }
    compare("RoPE settings", rope, other.rope, found);
    compare("KV type", kvType, other.kvType, found);
    compare("block size", blockSize, other.blockSize, found);
    compare(
        "drafter",
        Objects.toString(drafter, "none"),
        Objects.toString(other.drafter, "none"),
        found);
    return found;
  }

  private static void compare(String field, Object mine, Object theirs, List<String> found) {
    if (!mine.equals(theirs)) {
      found.add("%s (%s against %s)".formatted(field, mine, theirs));
    }
  }
}
