package dev.baton.bench.sim.world;

/** What happens to messages and reads on their way. By default each arrives, once and in time. */
@FunctionalInterface
public interface Weather {
  enum Fate {
    ARRIVES,
    DOUBLED,
    /** A call goes unanswered. A stream, which cannot skip a message, is cut. */
    LOST
  }

  long messageNanos(Host from, Host to);

  default Fate fate(Host from, Host to) {
    return Fate.ARRIVES;
  }

  /** How long a thread that has been given work waits for a processor. */
  default long wakeNanos() {
    return 0;
  }

  /** How much longer a read takes than its link's rate explains. */
  default long readDelayNanos(Host reader, Host owner) {
    return 0;
  }

  /** Whether the link breaks in the middle of a read that is about to begin. */
  default boolean breaksRead(Host reader, Host owner) {
    return false;
  }
}
