package dev.baton.protocol.metrics;

import dev.baton.protocol.ModelIdentity;
import dev.baton.protocol.NodeStatus;

/** The labels that say which weights a node serves. */
public final class WeightLabels {
  private WeightLabels() {}

  /** Names and values in turn. Metrics need no secret, so they do not say where a folder lies. */
  public static String[] of(NodeStatus node) {
    ModelIdentity model = node.model();
    if (model == null) {
      return labels("", "", "");
    }
    String digest = node.fingerprint().digest();
    String revision = model.revision();
    return revision == null
        ? labels(model.publicName(), "", digest)
        : labels(model.id(), revision, digest);
  }

  private static String[] labels(String id, String revision, String digest) {
    return new String[] {"model_id", id, "revision", revision, "digest", digest};
  }
}
