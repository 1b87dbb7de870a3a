package dev.baton.engine.cost;

import java.util.List;
import java.util.stream.IntStream;

/**
 * The passes that a {@link StepMeter} times.
 *
 * @param longest the context up to which attention is measured
 * @param tiled whether the device is a GPU, whose times rise in stairs
 */
record Grid(int maxSequences, int maxRows, int longest, boolean tiled, int rounds) {
  /** Among small batches each size has a time of its own. */
  private static final int SMALL = 8;

  /** A GPU's products work in tiles of so many rows, and one more row costs a further tile. */
  private static final int TILE = 64;

  /** Beyond this a tile is a small part of a pass. */
  private static final int LAST_STAIR = 1024;

  List<Integer> batches() {
    return counts(maxSequences);
  }

  List<Integer> chunks() {
    return counts(Math.min(maxRows, longest));
  }

  /** The chunk whose attention is measured. A longer one costs no less for each token. */
  int longChunk() {
    return Math.min(maxRows, Math.ceilDiv(longest, tiled ? 32 : 16));
  }

  /** Those whose attention may cost more for each token than the long chunk's. */
  List<Integer> shortChunks() {
    return IntStream.of(16, 64, 128, 256, 384, 512)
        .filter(tokens -> tiled && tokens < longChunk())
        .boxed()
        .toList();
  }

  /** 1 to 8, then 12, 16, 24, 32, 48 and so on, and both sides of each stair. */
  private List<Integer> counts(int most) {
    return IntStream.rangeClosed(1, most)
        .filter(n ->
            n <= SMALL
                || n == most
                || n % (Integer.highestOneBit(n) / 2) == 0
                || (tiled && n <= LAST_STAIR + 1 && n % TILE <= 1))
        .boxed()
        .toList();
  }
}
