package dev.baton.handoff;

import dev.baton.protocol.Failure;
import dev.baton.protocol.GenerationEvent.Failed;
import dev.baton.protocol.Role;
import dev.baton.protocol.role.RoleOrder;
import dev.baton.protocol.role.RoleStatus;
import dev.baton.protocol.role.RoleStatus.Source;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A node's role, which only decides what new work it takes. Thread-safe. */
public final class NodeRole {

  private final InstantSource clock;

  private volatile RoleStatus current;
  private RoleOrder.@Nullable Steer steering;
  private Instant steeringEnds = Instant.MIN;

  public NodeRole(@Nullable Role pinned, InstantSource clock) {
    this.clock = clock;
    current =
        pinned == null
            ? new RoleStatus(
                Role.DECODE,
                Source.CLUSTER,
                "a new node starts as a decode node",
                clock.instant(),
                0,
                null)
            : RoleStatus.pinned(pinned, clock.instant());
  }

  public Role role() {
    return current.role();
  }

  public boolean isFlexible() {
    return current.isFlexible();
  }

  public synchronized RoleStatus status() {
    RoleOrder.Steer holder = holder();
    return holder == null ? current : current.withSteeredBy(holder.routerId());
  }

  /** Returns why it refuses, if it does. */
  public synchronized Optional<String> obey(RoleOrder order) {
    if (!isFlexible()) {
      return Optional.of(
          "its command pins it to the role %s; start it with `baton node` to let its role change"
              .formatted(role()));
    }
    return switch (order) {
      case RoleOrder.Change change -> change(change);
      case RoleOrder.Steer steer -> steer(steer);
    };
  }

  /**
   * Why new work for a node of this role cannot be taken. A node takes one role's at a time,
   * because two that each reserved blocks for the other's prompt could wait on each other.
   */
  public Optional<Failed> refusal(Role needed) {
    Role role = role();
    return role == needed
        ? Optional.empty()
        : Optional.of(new Failed(Failure.DRAINING, "it is a " + role + " node"));
  }

  private Optional<String> change(RoleOrder.Change change) {
    if (change.epoch() != current.epoch()) {
      return Optional.of("another order has set its role meanwhile");
    }

    current =
        new RoleStatus(
            change.role(),
            change.source(),
            change.reason(),
            clock.instant(),
            change.epoch() + 1,
            null);
    return Optional.empty();
  }

  private Optional<String> steer(RoleOrder.Steer claim) {
    RoleOrder.Steer holder = holder();
    if (holder != null
        && !holder.routerId().equals(claim.routerId())
        && (holder.needsPrefill() || !claim.needsPrefill())) {
      return Optional.of(holder.routerId() + " steers");
    }
    steering = claim;
    steeringEnds = clock.instant().plus(RoleOrder.Steer.TERM);
    return Optional.empty();
  }

  private RoleOrder.@Nullable Steer holder() {
    return clock.instant().isBefore(steeringEnds) ? steering : null;
  }
}
