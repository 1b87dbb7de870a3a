package dev.baton.protocol;

/** The state of a KV pool. Every block is in just one of the four states. */
public record BlockCounts(int total, int free, int cached, int held, int quarantined) {
  /** Cached blocks are free for the taking, so they do not count. */
  public double shareInUse() {
    return (held + quarantined) / Math.max(1.0, total);
  }

  public BlockCounts plus(BlockCounts other) {
    return new BlockCounts(
        total + other.total,
        free + other.free,
        cached + other.cached,
        held + other.held,
        quarantined + other.quarantined);
  }
}
