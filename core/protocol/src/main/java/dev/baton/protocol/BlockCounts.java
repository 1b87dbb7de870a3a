package dev.baton.protocol;

/** The state of a KV pool. Every block is in just one of the four states. */
public record BlockCounts(int total, int free, int cached, int held, int quarantined) {
  public BlockCounts plus(BlockCounts other) {
    return new BlockCounts(
        total + other.total,
        free + other.free,
        cached + other.cached,
        held + other.held,
        quarantined + other.quarantined);
  }
}
