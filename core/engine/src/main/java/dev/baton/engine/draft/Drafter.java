package dev.baton.engine.draft;

import dev.baton.engine.backend.KvRegion;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Guesses how sequences go on. If it needs state, it keeps that under the block numbers of a cache
 * group without a window, so the state is cached, evicted and lent with the KV. A block's state
 * must therefore depend on no token after the block. The engine's thread uses it.
 */
public interface Drafter extends AutoCloseable {
  /**
   * Writes guesses into each request's tokens, after its text.
   *
   * @return how many it wrote for each, which may be fewer than were wished for
   */
  int[] draft(List<DraftRequest> requests);

  /**
   * Hears what stands of the model's last pass, before any of it is shared. On return the state of
   * every full block is written, and that of a partial one if it is lent.
   */
  default void follow(List<Progress> batch) {}

  /** Does now what would hold up its first guesses. */
  default void warmUp() {}

  /**
   * Where its state lies. Each region has as many blocks as the model's first pool, and the engine
   * decides its group.
   */
  default List<KvRegion> regions() {
    return List.of();
  }

  /** Equal on two nodes if one's state is valid on the other. Null if it keeps none. */
  default @Nullable String fingerprint() {
    return null;
  }

  @Override
  default void close() {}
}
