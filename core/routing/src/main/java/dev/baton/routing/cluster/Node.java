package dev.baton.routing.cluster;

import dev.baton.protocol.LinkStatus;
import dev.baton.protocol.ModelIdentity;
import dev.baton.protocol.NodeStatus;
import dev.baton.protocol.Peer;
import java.net.URI;
import java.util.List;
import java.util.Optional;

/** A node as it last described itself. */
public record Node(URI url, NodeStatus status) {
  public String id() {
    return status.id();
  }

  public Peer peer() {
    return new Peer(id(), url);
  }

  /** Names what keeps the two from sharing KV. Empty if they may. */
  public List<String> differences(Node other) {
    return status.fingerprint().differences(other.status.fingerprint(), weights(), other.weights());
  }

  private String weights() {
    ModelIdentity model = status.model();
    return (model == null ? "" : model.name() + ":") + status.fingerprint().digest();
  }

  public boolean pairsWith(Node other) {
    return status.fingerprint().equals(other.status.fingerprint());
  }

  /** Whether this node has tried to link to the lender, and could not. */
  public boolean failsToReach(Node lender) {
    return linkFrom(lender).filter(link -> link.state() == LinkStatus.State.FAILED).isPresent();
  }

  /** Empty until this decode node has met the lender. */
  public Optional<LinkStatus> linkFrom(Node lender) {
    return status.links().stream().filter(link -> link.from().equals(lender.id())).findAny();
  }
}
