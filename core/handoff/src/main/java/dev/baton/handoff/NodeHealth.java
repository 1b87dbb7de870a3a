package dev.baton.handoff;

import dev.baton.engine.Engine;
import dev.baton.protocol.Failure;
import dev.baton.protocol.GenerationEvent.Failed;
import dev.baton.protocol.NodeState;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Whether a node takes work. Any thread may call it, and it never waits for the engine. */
public final class NodeHealth {
  private final Engine engine;
  private final Duration passLimit;
  private final InstantSource clock;
  private volatile boolean cordoned;
  private volatile boolean draining;
  private volatile @Nullable String stopped;

  public NodeHealth(Engine engine, Duration passLimit, InstantSource clock) {
    this.engine = engine;
    this.passLimit = passLimit;
    this.clock = clock;
  }

  public void cordon(boolean cordoned) {
    this.cordoned = cordoned;
  }

  public void drain() {
    draining = true;
  }

  public void stop(String reason) {
    stopped = reason;
  }

  /** Why no stream can go on here. A node that was only stuck is sound again once the pass ends. */
  public Optional<String> fault() {
    return engine.stopped().or(() -> Optional.ofNullable(stopped)).or(this::stuck);
  }

  public boolean isBeyondRecovery() {
    return engine.stopped().isPresent() || stopped != null || isStuckFor(passLimit.plus(passLimit));
  }

  public NodeState state() {
    if (fault().isPresent()) {
      return NodeState.FAULTY;
    }
    if (draining) {
      return NodeState.DRAINING;
    }
    return cordoned ? NodeState.CORDONED : NodeState.READY;
  }

  /**
   * Why an order cannot be taken now.
   *
   * @param forYielded whether it goes on from KV that this node has yielded, and so is no new work
   */
  public Optional<Failed> refusal(boolean forYielded) {
    Optional<Failed> faulty = fault().map(reason -> new Failed(Failure.NODE, reason));
    if (faulty.isPresent() || forYielded || !(draining || cordoned)) {
      return faulty;
    }
    return Optional.of(
        new Failed(Failure.DRAINING, "the node is " + (draining ? "draining" : "cordoned")));
  }

  private Optional<String> stuck() {
    if (!isStuckFor(passLimit)) {
      return Optional.empty();
    }
    return Optional.of(
        "the engine has been in one pass for over %d s; if it is only slow, raise --pass-timeout"
            .formatted(passLimit.toSeconds()));
  }

  private boolean isStuckFor(Duration time) {
    return engine
        .pass()
        .filter(pass -> pass.began().plus(time).isBefore(clock.instant()))
        .isPresent();
  }
}
