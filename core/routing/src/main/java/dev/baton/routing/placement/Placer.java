package dev.baton.routing.placement;

import dev.baton.protocol.Fingerprint;
import dev.baton.protocol.Role;
import dev.baton.routing.PoolKind;
import dev.baton.routing.cluster.Member;
import dev.baton.routing.load.Roster;
import dev.baton.routing.load.Worker;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Filters the workers, has a {@link Rule} pick among them, and books its pick. */
public final class Placer {
  private final Roster roster;
  private final Disaggregation policy;
  private final Rule rule;
  private boolean prefillsListed;
  private long turns;

  public Placer(Roster roster, Disaggregation policy, Rule rule) {
    this.roster = roster;
    this.policy = policy;
    this.rule = rule;
  }

  /** With no prefill node listed the decode nodes are plain replicas, and nothing is a fallback. */
  public void prefillsListed(boolean any) {
    // An SGLang worker that was started for decoding cannot compute a prompt.
    prefillsListed = any || (prefillsListed && roster.kind() == PoolKind.SGLANG);
  }

  /**
   * At the site, if there is one and its nodes are fit, and otherwise by the rule.
   *
   * @param heldFor how long the request has waited; null if it may not wait for the gap limit
   */
  public Placement place(
      Demand demand, @Nullable Site site, @Nullable Duration heldFor, long nowNanos) {
    Filter filter = new Filter(roster, demand, nowNanos);
    while (true) { // a gate that says no takes its node off the next round's list
      Placement placement = choose(filter, site, heldFor);
      if (!(placement instanceof Booking booking) || booking.passGates(nowNanos)) {
        return placement;
      }
    }
  }

  /** Takes over parked KV: on another node if one can have it, else on the node that parked it. */
  public Booking resume(Demand demand, Worker lender, long nowNanos) {
    while (true) {
      Optional<Booking> target = reserveTarget(demand, lender, nowNanos);
      if (target.isEmpty()) {
        return book(new Route(lender, null), demand, false, true);
      }
      if (target.get().passGates(nowNanos)) {
        return target.get();
      }
    }
  }

  /** Keeps room for a draining node's sequence on a node that can pull it. */
  public Optional<Booking> reserveTarget(Demand demand, Worker lender, long nowNanos) {
    List<Worker> targets =
        new Filter(roster, demand, nowNanos)
            .decodes().stream()
                .filter(decode -> lender.lendsTo(decode) && !decode.health().isStalled())
                .toList();
    if (targets.isEmpty()) {
      return Optional.empty();
    }
    Shortlist list = new Shortlist(demand, targets, List.of(lender), true, nowNanos);
    return Optional.of(book(rule.pick(list), demand, false, true));
  }

  /** Whether a decode node that shows signs of life could take the attempt now. */
  public boolean hasLiveNodeFor(Demand demand, long nowNanos) {
    return new Filter(roster, demand, nowNanos)
        .decodes().stream().anyMatch(decode -> !decode.health().isStalled());
  }

  /** Why no new request can be served, however little load there is. Empty if one can. */
  public Optional<String> obstacle(long nowNanos) {
    Filter filter = new Filter(roster, Demand.LEAST, nowNanos);
    return Obstacles.to(filter, mustBeRemote(filter.demand())).map(Placement.Unavailable::reason);
  }

  /** The smallest limit among the nodes in use, so that a request can resume on any of them. */
  public OptionalInt contextLimit() {
    Set<Fingerprint> inUse = up(Role.DECODE).map(Worker::fingerprint).collect(Collectors.toSet());
    Stream<Worker> prefills = policy == Disaggregation.NEVER ? Stream.empty() : up(Role.PREFILL);
    return Stream.concat(up(Role.DECODE), prefills.filter(p -> inUse.contains(p.fingerprint())))
        .mapToInt(worker -> worker.node().status().maxModelLength())
        .min();
  }

  private Stream<Worker> up(Role role) {
    return roster.of(role).stream().filter(worker -> worker.state() != Member.State.DOWN);
  }

  /** Foreign workers' caches are not known well enough to leave a prompt on a decode worker. */
  public boolean mustBeRemote(Demand demand) {
    if (demand.pinnedTo() != null) {
      return false;
    }
    return roster.kind().isForeign()
        ? policy == Disaggregation.ALWAYS || (policy == Disaggregation.AUTO && prefillsListed)
        : policy == Disaggregation.ALWAYS && demand.urgency() == Demand.Urgency.NEW;
  }

  private Placement choose(Filter filter, @Nullable Site site, @Nullable Duration heldFor) {
    Demand demand = filter.demand();
    boolean isNew = demand.urgency() == Demand.Urgency.NEW;
    boolean mustBeRemote = mustBeRemote(demand);
    List<Worker> decodes = filter.decodesOrOversubscribed();
    List<Worker> prefills = prefills(filter, decodes, mustBeRemote);
    Optional<Route> atSite = Optional.ofNullable(site).flatMap(s -> route(s, decodes, prefills));
    if (atSite.isPresent()) {
      return book(atSite.get(), demand, false, false);
    }
    if (decodes.isEmpty() || (mustBeRemote && prefills.isEmpty())) {
      return Obstacles.to(filter, mustBeRemote)
          .map(Placement.class::cast)
          .orElseGet(Placement.Busy::new);
    }

    boolean remote = mustBeRemote || (policy == Disaggregation.ALWAYS && !prefills.isEmpty());
    Shortlist list = new Shortlist(demand, decodes, prefills, remote, filter.nowNanos());
    Route route = rule.pick(list);
    if (isNew && heldFor != null && GapGuard.holdsBack(list, route, heldFor)) {
      return new Placement.Busy();
    }
    boolean fallback =
        prefillsListed
            && demand.pinnedTo() == null
            && prefills.isEmpty()
            && wantsRemote(list, route.decode());
    return fallback && isNew && filter.awaitsPrefill(decodes)
        ? new Placement.Busy()
        : book(route, demand, fallback, false);
  }

  private boolean wantsRemote(Shortlist list, Worker decode) {
    return switch (policy) {
      case AUTO ->
          new Costs(list).isWorthHandingOff(decode, decode.cachedTokens(list.demand().prompt()));
      case ALWAYS -> true;
      case NEVER -> false;
    };
  }

  private List<Worker> prefills(Filter filter, List<Worker> decodes, boolean mustBeRemote) {
    Demand demand = filter.demand();
    if (policy == Disaggregation.NEVER
        || (demand.urgency() == Demand.Urgency.LOCAL && !mustBeRemote)) {
      return List.of();
    }
    List<Worker> live = filter.prefills(decodes, false);
    // One that is stalled or has failed the request is then better than none.
    return live.isEmpty() && mustBeRemote
        ? new Filter(roster, demand.forgiving(), filter.nowNanos()).prefills(decodes, true)
        : live;
  }

  private static Optional<Route> route(Site site, List<Worker> decodes, List<Worker> prefills) {
    Optional<Worker> named = decodes.stream().filter(d -> d.id().equals(site.decodeId())).findAny();
    return named.flatMap(decode ->
        site.prefillId() == null
            ? Optional.of(new Route(decode, null))
            : prefills.stream()
                .filter(prefill -> prefill.id().equals(site.prefillId()) && prefill.lendsTo(decode))
                .findAny()
                .map(prefill -> new Route(decode, prefill)));
  }

  private Booking book(Route route, Demand demand, boolean fallback, boolean move) {
    Assignment nodes = new Assignment(route, demand.prompt(), fallback, move);
    return new Booking(route, demand, nodes, ++turns);
  }
}
