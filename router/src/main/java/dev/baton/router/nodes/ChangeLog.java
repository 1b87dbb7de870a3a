package dev.baton.router.nodes;

import dev.baton.protocol.ModelIdentity;
import dev.baton.routing.cluster.Cluster;
import dev.baton.routing.cluster.Member;
import dev.baton.routing.cluster.RefusedPair;
import dev.baton.routing.roles.RoleChange;
import java.net.URI;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Logs each change to the cluster once, however often it is polled. Thread-safe. */
final class ChangeLog {
  private static final Logger log = LoggerFactory.getLogger(ChangeLog.class);

  private final Cluster cluster;
  private final Rollout rollout;
  private final Map<URI, Member> reported = new HashMap<>();
  private List<RefusedPair> refusedPairs = List.of();

  ChangeLog(Cluster cluster, Rollout rollout) {
    this.rollout = rollout;
    this.cluster = cluster;
  }

  /** The member at this address, if it has changed. */
  synchronized Optional<Member> review(URI url) {
    Optional<Member> changed = cluster.find(url).filter(this::isNews);
    changed.ifPresent(member -> {
      reported.put(url, member);
      report(member);
      member.ifUp().map(node -> node.status().model()).ifPresent(this::reportOtherCommit);
      reportRefusedPairs();
      rollout.review();
    });
    return changed;
  }

  synchronized void left(URI url) {
    reported.remove(url);
    log.info("the node at {} has left the cluster", url);
    rollout.review();
  }

  private boolean isNews(Member member) {
    Member last = reported.get(member.url());
    return last == null
        || last.state() != member.state()
        || !Objects.equals(last.id(), member.id())
        || !Objects.equals(last.problem(), member.problem());
  }

  static void report(RoleChange change) {
    if (change.from() == change.to()) {
      log.info("{} stays a {} node: {}", change.node(), change.to(), change.reason());
    } else {
      log.info(
          "{} turns from {} to {}: {}", change.node(), change.from(), change.to(), change.reason());
    }
  }

  private static void report(Member member) {
    if (member.problem() == null) {
      log.info("{} node {} at {} is {}", member.role(), member.id(), member.url(), member.state());
    } else if (member.id() == null) {
      String kind = member.listedAs() == null ? "node" : member.listedAs() + " node";
      log.info("waiting for the {} at {}: {}", kind, member.url(), member.problem());
    } else {
      log.warn(
          "{} node {} at {} is not in use: {}",
          member.role(),
          member.id(),
          member.url(),
          member.problem());
    }
  }

  private void reportOtherCommit(ModelIdentity theirs) {
    cluster
        .model()
        .filter(theirs::isOtherCommitThan)
        .ifPresent(own ->
            log.warn(
                "a node serves {}, and the router has the chat template and sampling defaults of {}; give both the same --revision",
                theirs.name(),
                own.name()));
  }

  private void reportRefusedPairs() {
    List<RefusedPair> now = cluster.refusedPairs();
    for (RefusedPair pair : now) {
      if (!refusedPairs.contains(pair)) {
        log.warn(
            "prefill node {} and decode node {} are not paired: they differ in {}",
            pair.from(),
            pair.to(),
            String.join(", ", pair.differences()));
      }
    }
    refusedPairs = now;
  }
}
