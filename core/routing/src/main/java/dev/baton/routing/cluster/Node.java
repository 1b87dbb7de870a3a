package dev.baton.routing.cluster;

import dev.baton.protocol.LinkStatus;
import dev.baton.protocol.NodeStatus;
import dev.baton.protocol.Peer;
import java.net.URI;
import java.util.List;
import java.util.Optional;

/** A node that may be given work, as it last described itself. */
public record Node(URI url, NodeStatus status) {
  public String id() {
    return status.id();
  }

  public Peer peer() {
    return new Peer(id(), url);
  }

  /** Names what keeps the two from sharing KV. Empty if they may. */
  public List<String> differences(Node other) {
    return status.fingerprint().differences(other.status.fingerprint());
  }

  /** Empty until this decode node has met the prefill node. */
  public Optional<LinkStatus> linkFrom(Node prefill) {
    return status.links().stream().filter(link -> link.from().equals(prefill.id())).findAny();
  }

  public boolean canPullFrom(Node prefill) {
    return differences(prefill).isEmpty()
        && linkFrom(prefill).filter(link -> link.state() == LinkStatus.State.OPEN).isPresent();
  }
}
