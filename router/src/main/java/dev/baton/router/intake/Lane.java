package dev.baton.router.intake;

import dev.baton.protocol.grammar.Grammar;

/** Work of one order of cost. Each lane has threads of its own, so none waits for another. */
public enum Lane {
  /** Milliseconds each. A request that binds a schema moves on. */
  SHORT(0),
  /** Short requests whose schema takes milliseconds, as most from Pydantic and Zod do. */
  SCHEMA(1 << 12),
  /** Schemas of some tens of milliseconds: many formats, or hundreds of properties. */
  LARGE_SCHEMA(1 << 16),
  /** Schemas up to the limit. */
  COSTLY_SCHEMA(Grammar.MAX_WORDS),
  /** Up to about a second each. */
  LONG(1 << 14),
  /** Megabytes of text, and whatever must wait for much memory. */
  HUGE(1 << 14);

  static final long MAX_SHORT_WEIGHT = 32 << 10;
  static final long MAX_LONG_WEIGHT = 1 << 20;

  private static final int THREADS = Math.clamp(Runtime.getRuntime().availableProcessors(), 2, 8);

  private final int grammarWords;

  Lane(int grammarWords) {
    this.grammarWords = grammarWords;
  }

  /** The size of the largest grammar that is compiled here, which bounds the work too. */
  public int grammarWords() {
    return grammarWords;
  }

  /** Where a schema goes that is too costly for this lane. */
  public Lane forCostlierSchema() {
    return switch (this) {
      case SHORT -> SCHEMA;
      case SCHEMA, LONG -> LARGE_SCHEMA;
      case LARGE_SCHEMA, COSTLY_SCHEMA, HUGE -> COSTLY_SCHEMA;
    };
  }

  /** Moves work on that turns out to weigh more than its body did. */
  public void requireFit(long weight) {
    if ((this == SHORT || this == LONG) && of(weight).compareTo(this) > 0) {
      throw new Change(of(weight), Intake.HEAP_BYTES_PER_WEIGHT * weight);
    }
  }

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
