package dev.baton.routing.cluster;

import dev.baton.protocol.Fingerprint;
import dev.baton.protocol.ModelIdentity;
import dev.baton.protocol.NodeState;
import dev.baton.protocol.NodeStatus;
import dev.baton.protocol.Wire;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Whether a node that answers can serve this router at all.
 *
 * @param model the router's; null if it has no folder
 */
public record Fitness(String tokenizerDigest, @Nullable ModelIdentity model) {
  /** Null if it can. */
  @Nullable String problem(NodeStatus status) {
    Fingerprint fingerprint = status.fingerprint();
    if (fingerprint.protocolVersion() != Wire.VERSION) {
      return "its protocol version (%d) differs from the router's (%d)"
          .formatted(fingerprint.protocolVersion(), Wire.VERSION);
    }

    String mismatch = mismatch(status);
    if (mismatch != null) {
      return mismatch;
    }
    return status.state() == NodeState.FAULTY ? "its engine has failed: " + status.fault() : null;
  }

  private @Nullable String mismatch(NodeStatus status) {
    String tokenizer = status.fingerprint().tokenizer();
    String reason =
        tokenizerDigest.equals(tokenizer)
            ? null
            : "its tokenizer (%s) differs from the router's (%s)"
                .formatted(tokenizer, tokenizerDigest);
    ModelIdentity theirs = status.model();
    if (model == null || theirs == null) {
      return reason;
    }
    if (theirs.dummy() != model.dummy()) {
      return "it has %s weights, and the router takes only %s ones; give both the same --load-format"
          .formatted(theirs.dummy() ? "dummy" : "real", model.dummy() ? "dummy" : "real");
    }
    return Optional.ofNullable(reason)
        .or(() -> theirs.difference(model))
        .map(why ->
            "it serves %s and the router %s: %s; give both the same --model"
                .formatted(theirs.name(), model.name(), why))
        .orElse(null);
  }
}
