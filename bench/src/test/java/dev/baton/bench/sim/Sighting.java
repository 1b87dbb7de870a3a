package dev.baton.bench.sim;

/** Paths of the real code that the seeds must reach, or their checks would prove little. */
enum Sighting {
  FINISHED,
  CACHE_HIT,
  HANDOFF,
  PREEMPTION,
  MADE_WAY,
  ACCEPTED_GUESS,
  SLIDING_WINDOW,
  QUARANTINE,
  VOID_COMMIT,
  RESUMED_STREAM,
  MOVED_STREAM,
  DRAINED_EXIT,
  REFUSED_AS_BUSY,
  REFUSED_AS_POISON,
  REFUSED_AS_UNAVAILABLE,
  INDEXED_BLOCK
}
