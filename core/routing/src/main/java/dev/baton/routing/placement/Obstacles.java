package dev.baton.routing.placement;

import dev.baton.protocol.LinkStatus;
import dev.baton.protocol.Role;
import dev.baton.routing.cluster.Member;
import dev.baton.routing.cluster.Node;
import dev.baton.routing.load.Worker;
import dev.baton.routing.placement.Placement.Unavailable;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;

/** Explains why a request cannot be served, however little load there is. */
final class Obstacles {
  private Obstacles() {}

  static Optional<Unavailable> to(Filter filter, boolean mustBeRemote) {
    List<Worker> decodes = filter.serving(Role.DECODE).toList();
    if (decodes.isEmpty()) {
      return Optional.of(new Unavailable(whyNoDecode(filter), false));
    }
    BitSet slots = Filter.slots(decodes);
    if (!mustBeRemote || filter.serving(Role.PREFILL).anyMatch(p -> p.lendsToAny(slots))) {
      return Optional.empty();
    }
    List<Worker> prefills = filter.serving(Role.PREFILL).toList();
    if (prefills.isEmpty()) {
      String why = filter.roster().kind().isForeign() ? "" : ", and --disaggregate is always";
      return Optional.of(new Unavailable("no prefill node is available" + why, false));
    }
    boolean linking =
        prefills.stream()
            .anyMatch(p -> decodes.stream().anyMatch(d -> p.isLinkingTo(d, filter.nowNanos())));
    return Optional.of(new Unavailable(whyNoPair(nodes(prefills), nodes(decodes)), linking));
  }

  private static String whyNoDecode(Filter filter) {
    if (filter.demand().pinnedTo() != null) {
      return "the worker that stores the previous response is not available; send the whole conversation in 'input' instead";
    }
    return filter.roster().of(Role.DECODE).stream().anyMatch(d -> d.state() == Member.State.READY)
        ? "no decode node is left with the revision of the model that began this answer"
        : "no decode node is available";
  }

  private static List<Node> nodes(List<Worker> workers) {
    return workers.stream().map(Worker::node).toList();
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
