package dev.baton.routing.cluster;

import dev.baton.protocol.Fingerprint;
import dev.baton.protocol.NodeStatus;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;

/**
 * One version of a pool's model. Several at once are a rollout.
 *
 * @param model what the first of its nodes calls it
 * @param nodes the ids of those that are up
 */
public record Revision(String model, String weights, String rope, List<String> nodes) {
  static List<Revision> among(List<Node> up) {
    Map<List<String>, List<Node>> alike =
        up.stream()
            .filter(node -> node.status().model() != null)
            .collect(Collectors.groupingBy(Revision::key, LinkedHashMap::new, Collectors.toList()));
    return alike.values().stream().map(Revision::of).toList();
  }

  private static List<String> key(Node node) {
    Fingerprint fingerprint = node.status().fingerprint();
    return List.of(fingerprint.weights(), fingerprint.rope());
  }

  private static Revision of(List<Node> nodes) {
    NodeStatus first = nodes.getFirst().status();
    return new Revision(
        Objects.requireNonNull(first.model()).name(),
        first.fingerprint().weights(),
        first.fingerprint().rope(),
        nodes.stream().map(Node::id).toList());
  }

  /** The same whichever nodes run it. */
  public List<String> version() {
    return List.of(weights, rope);
  }

  @Override
  public String toString() {
    return "%s on %s (weights %s, RoPE %s)".formatted(model, nodes, weights, rope);
  }
}
