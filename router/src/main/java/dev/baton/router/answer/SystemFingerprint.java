package dev.baton.router.answer;

import dev.baton.protocol.ModelIdentity;
import dev.baton.protocol.NodeStatus;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Names the weights that made one answer. A choice keeps its weights through every failover, but in
 * a rollout two choices may have different ones. Not thread-safe.
 */
final class SystemFingerprint {
  private final @Nullable String[] byChoice;

  /** Nodes may have the same weights under different names, and the first name stands. */
  private final Map<String, String> byDigest = new TreeMap<>();

  SystemFingerprint(int choices) {
    this.byChoice = new String[choices];
  }

  /** That of the piece's choice. */
  String add(Piece piece) {
    String known = byChoice[piece.choice()];
    if (known == null) {
      NodeStatus node = piece.source().nodes().decode().status();
      ModelIdentity model = node.model();
      known =
          byDigest.computeIfAbsent(
              node.fingerprint().digest(),
              digest -> model == null ? digest : model.publicName() + ":" + digest);
      byChoice[piece.choice()] = known;
    }
    return known;
  }

  /** Of all the choices that have been added. */
  String all() {
    return String.join(",", byDigest.values());
  }
}
