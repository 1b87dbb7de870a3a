package dev.baton.routing.cluster;

import dev.baton.protocol.Fingerprint;
import dev.baton.protocol.ModelIdentity;
import dev.baton.protocol.NodeState;
import dev.baton.protocol.NodeStatus;
import dev.baton.protocol.Wire;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Whether a node that answers can serve a pool at all.
 *
 * @param model the pool's; null if it has no folder
 * @param routersModels those of all the router's pools. A fine-tune in a folder passes for a
 *     revision of its base, unless it is known to be another pool's model.
 */
public record Fitness(
    String tokenizerDigest, @Nullable ModelIdentity model, List<ModelIdentity> routersModels) {
  public Fitness(String tokenizerDigest, @Nullable ModelIdentity model) {
    this(tokenizerDigest, model, List.of());
  }

  /** Null if it can. */
  @Nullable String problem(NodeStatus status) {
    Fingerprint fingerprint = status.fingerprint();
    if (fingerprint.protocolVersion() != Wire.VERSION) {
      return "its protocol version (%d) differs from the router's (%d)"
          .formatted(fingerprint.protocolVersion(), Wire.VERSION);
    }
    return mismatch(status.model(), fingerprint)
        .orElse(
            status.state() == NodeState.FAULTY ? "its engine has failed: " + status.fault() : null);
  }

  /** Why a node with this model is not one of the pool's. */
  public Optional<String> mismatch(@Nullable ModelIdentity theirs, Fingerprint fingerprint) {
    boolean sameTokenizer = tokenizerDigest.equals(fingerprint.tokenizer());
    ModelIdentity own = model;
    if (own == null || theirs == null) {
      return Optional.of("its tokenizer differs from the router's").filter(_ -> !sameTokenizer);
    }
    return (sameTokenizer ? theirs.difference(own) : Optional.of("their tokenizers differ"))
        .or(() -> Optional.of("the first is another pool's").filter(_ -> isOthers(theirs, own)))
        .map(why ->
            "it serves %s and its pool %s: %s; give both the same --model, or list it in another pool"
                .formatted(theirs.name(), own.name(), why))
        .or(() -> loadFormatMismatch(theirs, own));
  }

  private boolean isOthers(ModelIdentity theirs, ModelIdentity own) {
    return !isNamedLike(theirs, own)
        && routersModels.stream().anyMatch(other -> isNamedLike(theirs, other));
  }

  private static boolean isNamedLike(ModelIdentity one, ModelIdentity other) {
    return one.hasIdOf(other) || one.servedName().equals(other.servedName());
  }

  private static Optional<String> loadFormatMismatch(ModelIdentity theirs, ModelIdentity own) {
    return theirs.dummy() == own.dummy()
        ? Optional.empty()
        : Optional.of(
            "it has %s weights, and the router takes only %s ones; give both the same --load-format"
                .formatted(theirs.dummy() ? "dummy" : "real", own.dummy() ? "dummy" : "real"));
  }
}
