package dev.baton.routing.load;

import dev.baton.routing.cluster.Gate;
import java.time.Duration;

/** What speaks against giving work to a boot that is up: silence, a recent failure, its gate. */
public final class Health {
  /** With no sign of life for this long, a node is left if there is another to go to. */
  public static final Duration STALL_LIMIT = Duration.ofSeconds(3);

  /** One fault can end a hundred streams, and the gate should hear of it once. */
  public static final Duration FAULT_SPACING = Duration.ofSeconds(1);

  /** How long a gate that has said no is not asked again. */
  private static final Duration GATE_PAUSE = Duration.ofMillis(100);

  /**
   * How long a node whose engine has failed is given to tell its streams which were in the pass.
   */
  public static final Duration LAST_WORDS = Duration.ofSeconds(1);

  private final Gate gate;
  private volatile long lastSignNanos;
  private boolean stalled;
  private boolean resting;
  private long restsUntilNanos;
  private long shutUntilNanos;
  private long nextFaultNanos;
  private long lastWordsUntilNanos;

  Health(Gate gate, long nowNanos) {
    this.gate = gate;
    this.lastSignNanos = nowNanos;
    this.shutUntilNanos = nowNanos;
    this.nextFaultNanos = nowNanos;
    this.lastWordsUntilNanos = nowNanos;
  }

  /** Any word from the node. Only this method may be called without the router's lock. */
  public void sawLife(long nowNanos) {
    lastSignNanos = nowNanos;
  }

  void answered(long askedNanos, long nowNanos) {
    sawLife(nowNanos);
    stalled = false;
    resting &= askedNanos - restsUntilNanos < 0;
  }

  /** If the router itself has been held up, the silence may be its own and starts afresh. */
  void checkForStall(long nowNanos, boolean routerPaused) {
    if (routerPaused && !stalled) {
      sawLife(nowNanos);
    }
    stalled = isSilent(nowNanos);
  }

  public boolean isSilent(long nowNanos) {
    return nowNanos - lastSignNanos >= STALL_LIMIT.toNanos();
  }

  /** Whether it was silent at the last check. */
  public boolean isStalled() {
    return stalled;
  }

  /** It gets no new work until it answers a status request made at or after this time. */
  public void restUntil(long nanos) {
    resting = true;
    restsUntilNanos = nanos;
  }

  public boolean isResting() {
    return resting;
  }

  void engineFailed(long nowNanos) {
    lastWordsUntilNanos = nowNanos + LAST_WORDS.toNanos();
  }

  /** Its status can overtake its streams, and only they say which requests are suspects. */
  public boolean owesLastWords(long nowNanos) {
    return nowNanos - lastWordsUntilNanos < 0;
  }

  public boolean isShut(long nowNanos) {
    return nowNanos - shutUntilNanos < 0;
  }

  public boolean tryEnter(long nowNanos) {
    boolean entered = gate.tryEnter();
    if (!entered) {
      shutUntilNanos = nowNanos + GATE_PAUSE.toNanos();
    }
    return entered;
  }

  /** False if the gate has just heard of a fault, and is not told again. */
  boolean reportFault(long nowNanos) {
    if (nowNanos - nextFaultNanos < 0) {
      return false;
    }
    nextFaultNanos = nowNanos + FAULT_SPACING.toNanos();
    gate.faulted();
    return true;
  }

  public Gate gate() {
    return gate;
  }
}
