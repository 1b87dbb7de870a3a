package dev.baton.routing.cluster;

import dev.baton.protocol.Fingerprint;
import dev.baton.protocol.NodeState;
import dev.baton.protocol.NodeStatus;
import dev.baton.protocol.Role;
import dev.baton.protocol.Wire;
import org.jspecify.annotations.Nullable;

/** Whether a node that answers can serve this router at all. */
record Fitness(String tokenizerDigest) {
  /** Null if it can. */
  @Nullable String problem(Role listedAs, NodeStatus status) {
    Fingerprint fingerprint = status.fingerprint();
    if (fingerprint.protocolVersion() != Wire.VERSION) {
      return "its protocol version (%d) differs from the router's (%d)"
          .formatted(fingerprint.protocolVersion(), Wire.VERSION);
    }
    if (status.role() != listedAs) {
      return "it is a %s node, but is listed as a %s node".formatted(status.role(), listedAs);
    }
    if (!tokenizerDigest.equals(fingerprint.tokenizer())) {
      return "its tokenizer (%s) differs from the router's (%s)"
          .formatted(fingerprint.tokenizer(), tokenizerDigest);
    }
    return status.state() == NodeState.FAULTY ? "its engine has failed: " + status.fault() : null;
  }
}
