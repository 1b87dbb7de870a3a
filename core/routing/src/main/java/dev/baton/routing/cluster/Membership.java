package dev.baton.routing.cluster;

import dev.baton.protocol.ModelIdentity;
import dev.baton.protocol.NodeStatus;
import dev.baton.protocol.Role;
import java.net.URI;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The members, kept from discovery and from the outcomes of status requests. Thread-safe.
 *
 * <p>Times are readings of the caller's monotonic clock. Requests to one address may overlap, so
 * each outcome comes with the time of asking. One that a later request has overtaken is dropped, as
 * is one for an unknown address; the others return the member as it now is.
 */
public final class Membership {
  private record Entry(Member member, long askedNanos) {}

  private final Fitness fitness;
  private final Map<URI, Entry> entries = new LinkedHashMap<>();
  private boolean expectsJoins;

  public Membership(String tokenizerDigest) {
    this(new Fitness(tokenizerDigest, null));
  }

  public Membership(Fitness fitness) {
    this.fitness = fitness;
  }

  /** Members that are not named stay, unlisted, until they are forgotten. */
  public synchronized void list(
      Collection<URI> prefillUrls, Collection<URI> decodeUrls, Collection<URI> nodeUrls) {
    entries.replaceAll((_, entry) -> new Entry(entry.member().listed(false), entry.askedNanos()));
    prefillUrls.forEach(url -> list(url, Role.PREFILL));
    decodeUrls.forEach(url -> list(url, Role.DECODE));
    nodeUrls.forEach(url -> list(url, null));
  }

  private void list(URI url, @Nullable Role role) {
    Entry known = entries.get(url);
    entries.put(
        url,
        known != null && known.member().listedAs() == role
            ? new Entry(known.member().listed(true), known.askedNanos())
            : new Entry(
                new Member(url, role, null, "it has not answered yet", true), Long.MIN_VALUE));
  }

  public synchronized void forget(URI url) {
    entries.remove(url);
  }

  /**
   * Between two statuses of a boot that is up, the role's epoch tells better which is the later.
   */
  public synchronized Optional<Member> heard(URI url, NodeStatus status, long askedNanos) {
    Entry entry = entries.get(url);
    long gain =
        find(url)
            .flatMap(Member::ifUp)
            .filter(node -> node.id().equals(status.id()))
            .map(node -> status.roleStatus().epoch() - node.status().roleStatus().epoch())
            .orElse(0L);
    if (entry == null || gain < 0) {
      return Optional.empty();
    }
    long dated = gain > 0 ? Math.max(askedNanos, entry.askedNanos()) : askedNanos;
    String problem =
        upAtOtherThan(url, status.id())
            .map(first -> "it is a second address of the node at " + first.url())
            .orElseGet(() -> fitness.problem(status));
    return update(url, dated, last -> last.with(status, problem));
  }

  /** One boot must not count as two nodes. */
  synchronized Optional<Member> upAtOtherThan(URI url, String id) {
    return entries.values().stream()
        .map(Entry::member)
        .filter(other -> id.equals(other.id()) && other.problem() == null)
        .filter(other -> !other.url().equals(url))
        .findAny();
  }

  /** While this holds, nodes that are not yet listed are waited for as those just listed are. */
  public synchronized void expectJoins(boolean expected) {
    expectsJoins = expected;
  }

  /** The node is down at once. */
  public synchronized Optional<Member> unfit(URI url, String reason, long askedNanos) {
    return update(url, askedNanos, last -> last.with(last.status(), reason));
  }

  /** A request got no usable answer. That takes a node down only at the silence limit. */
  public synchronized Optional<Member> missed(
      URI url, String reason, long askedNanos, long nowNanos) {
    Entry entry = entries.get(url);
    boolean forgiven =
        entry != null
            && entry.member().ifUp().isPresent()
            && nowNanos - entry.askedNanos() < Cluster.SILENCE_LIMIT.toNanos();
    return forgiven
        ? Optional.empty()
        : update(url, askedNanos, last -> last.with(last.status(), reason));
  }

  /** Whether some node is about to join, or is listed and its first status request is still out. */
  public synchronized boolean awaitsFirstAnswer() {
    return expectsJoins
        || entries.values().stream()
            .anyMatch(entry -> entry.member().listed() && entry.askedNanos() == Long.MIN_VALUE);
  }

  public synchronized boolean listsPrefill() {
    return entries.values().stream()
        .map(Entry::member)
        .anyMatch(member -> member.listed() && member.role() == Role.PREFILL);
  }

  Optional<ModelIdentity> model() {
    return Optional.ofNullable(fitness.model());
  }

  synchronized Optional<Member> find(URI url) {
    return Optional.ofNullable(entries.get(url)).map(Entry::member);
  }

  synchronized List<Member> members() {
    return entries.values().stream().map(Entry::member).toList();
  }

  private Optional<Member> update(URI url, long askedNanos, UnaryOperator<Member> change) {
    Entry entry = entries.get(url);
    if (entry == null || askedNanos < entry.askedNanos()) {
      return Optional.empty();
    }
    Member member = change.apply(entry.member());
    entries.put(url, new Entry(member, askedNanos));
    return Optional.of(member);
  }
}
