package dev.baton.routing.placement;

import dev.baton.protocol.LinkStatus;
import dev.baton.protocol.Role;
import dev.baton.routing.cluster.Node;
import dev.baton.routing.load.Worker;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;

/** Explains why a request cannot be served, however little load there is. */
final class Obstacles {
  private Obstacles() {}

  static Optional<String> to(Filter filter, boolean mustBeRemote) {
    List<Worker> decodes = filter.serving(Role.DECODE).toList();
    if (decodes.isEmpty()) {
      return Optional.of("no decode node is available");
    }
    BitSet slots = Filter.slots(decodes);
    if (!mustBeRemote || filter.serving(Role.PREFILL).anyMatch(p -> p.lendsToAny(slots))) {
      return Optional.empty();
    }
    List<Node> prefills = filter.serving(Role.PREFILL).map(Worker::node).toList();
    String why = filter.roster().kind().isForeign() ? "" : ", and --disaggregate is always";
    return Optional.of(
        prefills.isEmpty()
            ? "no prefill node is available" + why
            : whyNoPair(prefills, decodes.stream().map(Worker::node).toList()));
  }

  private static String whyNoPair(List<Node> prefills, List<Node> decodes) {
    for (Node decode : decodes) {
      Optional<Node> alike = prefills.stream().filter(decode::pairsWith).findFirst();
      if (alike.isPresent()) {
        return "no link from a prefill node is open: "
            + decode
                .linkFrom(alike.get())
                .map(LinkStatus::fallbackReason)
                .orElse("the nodes are negotiating");
      }
    }
    return "the prefill and decode nodes differ in "
        + String.join(", ", prefills.getFirst().differences(decodes.getFirst()));
  }
}
