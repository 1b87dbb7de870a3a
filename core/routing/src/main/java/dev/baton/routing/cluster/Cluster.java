package dev.baton.routing.cluster;

import dev.baton.protocol.Fingerprint;
import dev.baton.protocol.LinkStatus;
import dev.baton.protocol.NodeStatus;
import dev.baton.protocol.Peer;
import dev.baton.protocol.Role;
import dev.baton.protocol.Wire;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The state of every configured node, kept from the outcomes of status requests. Thread-safe.
 *
 * <p>Times are readings of the caller's monotonic clock. Requests to one address may overlap, so
 * each outcome comes with the time of asking, and one that a later request has overtaken is
 * dropped.
 */
public final class Cluster {
  /** A node on a saturated host can take seconds to answer, and being down aborts all its work. */
  public static final Duration SILENCE_LIMIT = Duration.ofSeconds(8);

  private record Entry(Member member, long askedNanos) {}

  private final String tokenizerDigest;
  private final Map<URI, Entry> entries = new LinkedHashMap<>();

  public Cluster(List<URI> prefillUrls, List<URI> decodeUrls, String tokenizerDigest) {
    this.tokenizerDigest = tokenizerDigest;
    prefillUrls.forEach(url -> add(url, Role.PREFILL));
    decodeUrls.forEach(url -> add(url, Role.DECODE));
  }

  private void add(URI url, Role role) {
    Member member = new Member(url, role, null, "it has not answered yet");
    entries.put(url, new Entry(member, Long.MIN_VALUE));
  }

  public synchronized void heard(URI url, NodeStatus status, long askedNanos) {
    Role role = member(url).role();
    update(new Member(url, role, status, mismatch(role, status)), askedNanos);
  }

  /** Nothing listens at the address, so its node is down at once. */
  public synchronized void refused(URI url, long askedNanos) {
    down(url, "it refuses connections", askedNanos);
  }

  /** A request got no usable answer. That takes a ready node down only at the silence limit. */
  public synchronized void missed(URI url, String reason, long askedNanos, long nowNanos) {
    Entry entry = entry(url);
    if (entry.member().ready().isEmpty()
        || nowNanos - entry.askedNanos() >= SILENCE_LIMIT.toNanos()) {
      down(url, reason, askedNanos);
    }
  }

  public synchronized Member member(URI url) {
    return entry(url).member();
  }

  public synchronized List<Member> members() {
    return entries.values().stream().map(Entry::member).toList();
  }

  public List<Node> ready(Role role) {
    return members().stream()
        .filter(member -> member.role() == role)
        .flatMap(member -> member.ready().stream())
        .toList();
  }

  /** Whether this very boot may still be given work. */
  public boolean isReady(Peer peer) {
    return member(peer.url()).ready().filter(node -> node.id().equals(peer.id())).isPresent();
  }

  /** The ready prefill nodes that the decode node at this address may pair with and has not met. */
  public List<Peer> strangersTo(URI url) {
    Optional<Node> decode = member(url).ready().filter(node -> node.status().role() == Role.DECODE);
    return decode.stream()
        .flatMap(node ->
            ready(Role.PREFILL).stream()
                .filter(prefill ->
                    node.differences(prefill).isEmpty() && node.linkFrom(prefill).isEmpty()))
        .map(Node::peer)
        .toList();
  }

  /** Whether the node is ready, has no request, and is not about to get a link. */
  public boolean isAtRest(URI url) {
    return strangersTo(url).isEmpty()
        && member(url)
            .ready()
            .map(Node::status)
            .filter(status -> status.running() + status.waiting() == 0)
            .filter(status ->
                status.links().stream()
                    .noneMatch(link -> link.state() == LinkStatus.State.NEGOTIATING))
            .isPresent();
  }

  /** Those between ready nodes. */
  public List<LinkStatus> links() {
    List<Node> prefills = ready(Role.PREFILL);
    return ready(Role.DECODE).stream()
        .flatMap(decode -> prefills.stream().flatMap(prefill -> decode.linkFrom(prefill).stream()))
        .toList();
  }

  public List<RefusedPair> refusedPairs() {
    List<RefusedPair> pairs = new ArrayList<>();
    List<Node> decodes = ready(Role.DECODE);
    for (Node prefill : ready(Role.PREFILL)) {
      for (Node decode : decodes) {
        List<String> differences = prefill.differences(decode);
        if (!differences.isEmpty()) {
          pairs.add(new RefusedPair(prefill.id(), decode.id(), differences));
        }
      }
    }
    return pairs;
  }

  private @Nullable String mismatch(Role role, NodeStatus status) {
    Fingerprint fingerprint = status.fingerprint();
    if (fingerprint.protocolVersion() != Wire.VERSION) {
      return "its protocol version (%d) differs from the router's (%d)"
          .formatted(fingerprint.protocolVersion(), Wire.VERSION);
    }
    if (status.role() != role) {
      return "it is a %s node, but is listed as a %s node".formatted(status.role(), role);
    }
    if (!tokenizerDigest.equals(fingerprint.tokenizer())) {
      return "its tokenizer (%s) differs from the router's (%s)"
          .formatted(fingerprint.tokenizer(), tokenizerDigest);
    }
    return null;
  }

  private void down(URI url, String reason, long askedNanos) {
    Member last = member(url);
    update(new Member(url, last.role(), last.status(), reason), askedNanos);
  }

  private void update(Member member, long askedNanos) {
    if (askedNanos >= entry(member.url()).askedNanos()) {
      entries.put(member.url(), new Entry(member, askedNanos));
    }
  }

  private Entry entry(URI url) {
    Entry entry = entries.get(url);
    if (entry == null) {
      throw new IllegalArgumentException(url + " is not a configured node");
    }
    return entry;
  }
}
