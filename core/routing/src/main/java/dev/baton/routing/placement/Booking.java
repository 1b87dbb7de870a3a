package dev.baton.routing.placement;

import dev.baton.protocol.Failure;
import dev.baton.routing.load.Backlog;
import dev.baton.routing.load.Claim;
import dev.baton.routing.load.Worker;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An attempt's claims on its nodes, which count as their load until it is released. */
public final class Booking implements Placement {
  /** A busy node's status may look no different, so it is left alone for this long at least. */
  private static final Duration BUSY_PAUSE = Duration.ofMillis(100);

  private final Assignment nodes;
  private final Claim decode;
  private final @Nullable Claim lender;

  Booking(Route route, Demand demand, Assignment nodes, long turn) {
    this.nodes = nodes;
    this.decode = route.decode().claim(demand.origin(), demand.prompt(), demand.tokens(), turn);
    Worker prefill = route.prefill();
    this.lender =
        prefill == null
            ? null
            : prefill.claim(demand.origin(), demand.prompt(), demand.tokens(), turn);
    if (!nodes.isMove()) {
      decode().load().expect(decode);
      Claim computes = computes();
      backlog().add(computes, computes.worker().cachedTokens(demand.prompt()));
    }
  }

  public Assignment nodes() {
    return nodes;
  }

  public Worker decode() {
    return decode.worker();
  }

  public Optional<Worker> lender() {
    return Optional.ofNullable(lender).map(Claim::worker);
  }

  public void started(int cachedTokens, long nowNanos) {
    backlog().started(computes(), cachedTokens, nowNanos);
  }

  public void computed(long nowNanos) {
    backlog().computed(computes(), nowNanos);
    decode().load().joined(decode);
  }

  public void succeeded() {
    decode.succeeded();
    computes().succeeded();
    // It may decode before this answer ends, and would then seem full of what it has only lent.
    if (lender != null && lender.worker().isFlexible()) {
      lender.release();
    }
  }

  /** Only the node that a failure is about rests, and only a real fault reaches its gate. */
  public void failed(Failure cause, long nowNanos) {
    long paused = nowNanos + BUSY_PAUSE.toNanos();
    switch (cause) {
      case INVALID, PREEMPTED -> {}
      case BUSY -> decode().health().restUntil(paused);
      case PREFILL_BUSY -> computes().worker().health().restUntil(paused);
      case DRAINING -> decode().health().restUntil(nowNanos);
      case PREFILL_DRAINING -> computes().worker().health().restUntil(nowNanos);
      case NODE, ENGINE -> decode.faulted(nowNanos);
      case HANDOFF, PREFILL_ENGINE -> {
        if (!nodes.isMove()) {
          computes().faulted(nowNanos);
        }
      }
    }
  }

  public void release() {
    decode.release();
    computes().release();
  }

  /** Releases the booking if a gate is shut. Parked KV can only be had where it is. */
  boolean passGates(long nowNanos) {
    boolean passed =
        pass(decode, nowNanos) && (lender == null || nodes.isMove() || pass(lender, nowNanos));
    if (passed) {
      decode().sent(nodes.prompt());
      lender().ifPresent(worker -> worker.sent(nodes.prompt()));
    } else {
      release();
    }
    return passed;
  }

  private static boolean pass(Claim claim, long nowNanos) {
    boolean passed = claim.worker().health().tryEnter(nowNanos);
    if (passed) {
      claim.entered();
    }
    return passed;
  }

  private Claim computes() {
    return lender == null ? decode : lender;
  }

  private Backlog backlog() {
    return computes().worker().load().backlog();
  }
}
