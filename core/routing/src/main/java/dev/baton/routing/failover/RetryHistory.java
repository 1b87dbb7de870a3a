package dev.baton.routing.failover;

import dev.baton.protocol.Failure;
import dev.baton.protocol.GenerationEvent.Failed;
import dev.baton.routing.Refusal;
import dev.baton.routing.cluster.Node;
import dev.baton.routing.placement.Assignment;
import dev.baton.routing.placement.Demand;
import java.util.LinkedHashSet;
import java.util.Optional;
import java.util.SequencedSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What has gone wrong for one choice, and what follows for its next attempt. */
final class RetryHistory {

  /** The second happens in a pass that the request has to itself. */
  static final int MAX_ENGINE_FAULTS = 2;

  /** After this many, the decode node computes the prompt while there are still attempts left. */
  private static final int MAX_FAILED_HANDOFFS = 2;

  /** The nodes remembered as having failed it. A stream that runs for hours may outlive more. */
  private static final int MAX_FAILED_NODES = 16;

  /** Faults in a row with no progress between them. It keeps a crash from going node to node. */
  private final int maxStrikes;

  private final SequencedSet<String> failed = new LinkedHashSet<>();
  private int strikes;
  private int engineFaults;
  private int failedHandOffs;
  private boolean disturbed;
  private @Nullable Failed last;

  RetryHistory(int maxStrikes) {
    this.maxStrikes = maxStrikes;
  }

  /** An attempt has got as far as decoding. Whatever ends it was not for want of a way. */
  void progressed() {
    strikes = 0;
    failedHandOffs = 0;
  }

  void record(Failed failure, Assignment nodes, boolean progressed) {
    last = failure;
    Node lender = nodes.prefill().orElse(nodes.decode());
    switch (failure.cause()) {
      case INVALID, BUSY, PREFILL_BUSY, PREEMPTED -> {}
      case DRAINING, PREFILL_DRAINING -> disturbed = true;
      case NODE -> strike(nodes.decode(), progressed);
      case ENGINE, PREFILL_ENGINE -> {
        engineFaults++;
        strike(failure.cause() == Failure.ENGINE ? nodes.decode() : lender, progressed);
      }
      case HANDOFF -> {
        if (!nodes.isMove()) {
          failedHandOffs++;
          strike(lender, progressed);
        }
      }
    }
  }

  Optional<Refusal> refusal() {
    if (last == null) {
      return Optional.empty();
    }
    if (last.cause() == Failure.INVALID) {
      return Optional.of(Refusal.of(Refusal.Kind.INVALID, last.message()));
    }
    if (engineFaults >= MAX_ENGINE_FAULTS) {
      String message =
          "the request has caused %d engine faults (last failure: %s)"
              .formatted(engineFaults, last.message());
      return Optional.of(Refusal.of(Refusal.Kind.POISON, message));
    }
    if (strikes >= maxStrikes) {
      String message = "%d attempts failed (last failure: %s)".formatted(strikes, last.message());
      return Optional.of(Refusal.of(Refusal.Kind.UNAVAILABLE, message));
    }
    return Optional.empty();
  }

  Demand.Urgency urgency(boolean answerBegun) {
    if (failedHandOffs >= MAX_FAILED_HANDOFFS) {
      return Demand.Urgency.LOCAL;
    }
    return disturbed || answerBegun ? Demand.Urgency.RESUMED : Demand.Urgency.NEW;
  }

  /** Leaving a node that is only slow must never be what uses up a request's attempts. */
  boolean canAffordToLeave() {
    return strikes < maxStrikes / 2;
  }

  boolean isSuspect() {
    return engineFaults > 0;
  }

  Set<String> failed() {
    return Set.copyOf(failed);
  }

  Optional<Failed> last() {
    return Optional.ofNullable(last);
  }

  private void strike(Node node, boolean progressed) {
    disturbed = true;
    strikes += progressed ? 0 : 1;
    failed.addLast(node.id());
    if (failed.size() > MAX_FAILED_NODES) {
      failed.removeFirst();
    }
  }
}
