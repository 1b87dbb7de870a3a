package dev.baton.routing.cluster;

import dev.baton.protocol.ModelIdentity;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;

/**
 * One version of a pool's model. Several at once are a rollout.
 *
 * @param model what the first of its nodes calls it
 * @param digest the same whichever nodes run it
 * @param nodes the ids of those that are up
 */
public record Revision(ModelIdentity model, String digest, List<String> nodes) {
  static List<Revision> among(List<Node> up) {
    Map<String, List<Node>> alike =
        up.stream()
            .filter(node -> node.status().model() != null)
            .collect(
                Collectors.groupingBy(
                    node -> node.status().fingerprint().digest(),
                    LinkedHashMap::new,
                    Collectors.toList()));
    return alike.entrySet().stream().map(entry -> of(entry.getKey(), entry.getValue())).toList();
  }

  private static Revision of(String digest, List<Node> nodes) {
    return new Revision(
        Objects.requireNonNull(nodes.getFirst().status().model()),
        digest,
        nodes.stream().map(Node::id).toList());
  }

  @Override
  public String toString() {
    return "%s (digest %s) on %s".formatted(model.name(), digest, nodes);
  }
}
