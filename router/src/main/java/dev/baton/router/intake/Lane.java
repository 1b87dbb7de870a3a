package dev.baton.router.intake;

/** Work of one order of cost. Each lane has threads of its own, so none waits for another. */
public enum Lane {
  /** Milliseconds each. A request that binds a schema moves on. */
  SHORT,
  /** Short requests with a schema, which gets a trial budget. */
  SCHEMA,
  /** Up to about a second each. A schema gets a trial budget. */
  LONG,
  /** Requests whose schema has spent a trial budget. */
  COSTLY_SCHEMA,
  /** Megabytes of text, and whatever must wait for much memory. */
  HUGE;

  static final long MAX_SHORT_WEIGHT = 32 << 10;
  static final long MAX_LONG_WEIGHT = 1 << 20;

  private static final int THREADS = Math.clamp(Runtime.getRuntime().availableProcessors(), 2, 8);

  static Lane of(long weight) {
    return weight <= MAX_SHORT_WEIGHT ? SHORT : weight <= MAX_LONG_WEIGHT ? LONG : HUGE;
  }

  int threads() {
    return this == SHORT || this == LONG ? THREADS : THREADS / 2;
  }

  /** Bodies that wait keep their room, so a slow lane must not fill that with small ones. */
  int maxWaiting() {
    return this == COSTLY_SCHEMA || this == HUGE ? 256 : 4096;
  }

  /** Thrown by work that belongs in another lane, where it starts again from the body. */
  public static final class Change extends RuntimeException {
    private static final long serialVersionUID = 1L;

    final Lane lane;
    final long heapBytes;

    /** The work will need at least {@code heapBytes} there. */
    public Change(Lane lane, long heapBytes) {
      super(null, null, false, false);
      this.lane = lane;
      this.heapBytes = heapBytes;
    }
  }
}
