package dev.baton.engine.draft;

import dev.baton.engine.backend.KvRegion;
import dev.baton.engine.backend.Slice;
import java.util.List;

/**
 * An EAGLE-3 head on the device of its model, whose passes it taps. An entry is a token with the
 * feature of the position before it; {@link EagleDrafter} says where both are kept.
 */
public interface EagleHead extends AutoCloseable {
  /** The most entries that {@link #predict} takes. */
  int maxRows();

  /**
   * Stores an entry for each position that stands of the model's last pass, with the model's own
   * feature, and leaves each block the feature of its last position. All is written on return.
   */
  void store(List<Progress> batch);

  /**
   * Stores entries of one position each, and draws from what follows them.
   *
   * @param chained whether each one's feature is the output of its row in the call before, and not
   *     the one that its block has been left
   * @return for each, a row of the head's own vocabulary
   */
  int[] predict(List<Slice> entries, boolean chained);

  /** Copies the logits behind an element of the last prediction. */
  void readLogits(int row, float[] target);

  /** Does now what would hold up its first guesses. */
  default void warmUp() {}

  List<KvRegion> regions();

  @Override
  void close();
}
